package dev.ringway.proxy.server;

import dev.ringway.net.wire.Bytes;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What must be done to a server before it serves: keys to delete, by a list or a sweep, and hints to hand back. */
final class Debt {
    static final int BYTES_PER_KEY = 80;

    private final Fleet fleet;
    private final Predicate<byte[]> ranges;
    private final Set<String> keys = new HashSet<>();
    private final Set<Predicate<byte[]>> sweeps = new HashSet<>();
    private long bytes;
    private boolean hints;

    /** {@code ranges} holds for every key that the server may be asked for. */
    Debt(Fleet fleet, Predicate<byte[]> ranges) {
        this.fleet = fleet;
        this.ranges = ranges;
    }

    void add(String key) {
        if (!sweeps.contains(ranges) && keys.add(key)) {
            bytes += key.length() + BYTES_PER_KEY;
            if (bytes > fleet.bytesPerList() && fleet.config().cache()) {
                add(ranges);
            }
        }
    }

    void add(Predicate<byte[]> doomed) {
        if (sweeps.add(doomed) && doomed.equals(ranges)) {
            keys.clear();
        }
    }

    void addHints() {
        hints = true;
    }

    boolean hasHints() {
        return hints;
    }

    void addAll(Debt other) {
        hints |= other.hints;
        other.sweeps.forEach(this::add);
        other.keys.forEach(this::add);
    }

    boolean isEmpty() {
        return keys.isEmpty() && sweeps.isEmpty() && !hints;
    }

    int size() {
        return keys.size();
    }

    List<byte[]> keys() {
        return keys.stream().map(Bytes::of).toList();
    }

    @Nullable
    Predicate<byte[]> doomed() {
        return sweeps.stream().reduce(Predicate::or).orElse(null);
    }
}
