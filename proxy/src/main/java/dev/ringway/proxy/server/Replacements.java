package dev.ringway.proxy.server;

import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.server.HintStore.Memory;
import dev.ringway.proxy.server.HintStore.Use;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * The keys of one server that this proxy's clients have written on stand-ins, as far as memory allows. With it, the
 * old values stay unread even if a stand-in loses its hints or is down when they are due. Thread-safe.
 */
final class Replacements {
    private record Replacement(Server standIn, long stamp, long nanos, boolean handed) {}

    private final Fleet fleet;
    private final Map<String, Replacement> written = new HashMap<>();
    private final Map<String, Integer> beingWritten = new HashMap<>();
    // Where the newest state of a key is, while its owner serves without it.
    private final Map<String, Server> away = new HashMap<>();
    private long bytes;
    private boolean overflowed;

    Replacements(Fleet fleet) {
        this.fleet = fleet;
    }

    synchronized boolean isEmpty() {
        return written.isEmpty();
    }

    /** Notes that a request leaves for a stand-in, and returns what was known of its first key. */
    synchronized Memory begin(Map<String, Use> keys) {
        String first = keys.keySet().iterator().next();
        Memory memory = written.containsKey(first)
                ? Memory.WRITTEN
                : beingWritten.containsKey(first)
                        ? Memory.BEING_WRITTEN
                        : isFull() ? Memory.UNKNOWN : Memory.NOT_WRITTEN;
        if (keys.get(first) == Use.REPLACE) {
            beingWritten.merge(first, 1, Integer::sum);
        }
        return memory;
    }

    /** Notes its end, with the stamp of the hints that it has left or 0. */
    synchronized void end(Map<String, Use> keys, Server standIn, long stamp) {
        String first = keys.keySet().iterator().next();
        if (keys.get(first) == Use.REPLACE) {
            beingWritten.computeIfPresent(first, (key, count) -> count == 1 ? null : count - 1);
        }
        keys.forEach((key, use) -> {
            if (stamp == 0 || use == Use.READ) {
                return;
            }
            if (isFull() && !written.containsKey(key)) {
                overflowed = true;
            } else if (written.put(key, new Replacement(standIn, stamp, System.nanoTime(), false)) == null) {
                bytes += key.length() + Debt.BYTES_PER_KEY;
            }
        });
    }

    private boolean isFull() {
        return bytes >= fleet.bytesPerList();
    }

    /** Returns whether it has missed any key since it was last asked. */
    synchronized boolean takeOverflow() {
        boolean missed = overflowed;
        overflowed = false;
        return missed;
    }

    /** Returns the stamps of one stand-in's keys that have not been handed back. */
    synchronized Map<String, Long> openOn(Server standIn) {
        long now = System.nanoTime();
        Map<String, Long> stamps = new HashMap<>();
        written.forEach((key, each) -> {
            if (each.standIn.equals(standIn) && !each.handed && now - each.nanos < HintStore.REMEMBERED.toNanos()) {
                stamps.put(key, each.stamp);
            }
        });
        return stamps;
    }

    synchronized void delivered(Delivery delivery, Server standIn) {
        for (String key : delivery.handed) {
            Replacement known = written.get(key);
            if (known == null || known.stamp != delivery.known.remembered().getOrDefault(key, 0L)) {
                continue;
            }
            // Room for the writes that come while the rest is handed back.
            if (bytes > fleet.bytesPerList() / 2) {
                written.remove(key);
                bytes -= key.length() + Debt.BYTES_PER_KEY;
            } else {
                written.put(key, new Replacement(standIn, known.stamp, known.nanos, true));
            }
        }
        away.values().removeIf(standIn::equals);
        markAway(delivery.stuck, standIn);
    }

    synchronized void markAway(Set<String> keys, Server standIn) {
        keys.forEach(key -> away.put(key, standIn));
    }

    /** Forgets what was written, as the owner may now get newer values. */
    synchronized void clear() {
        written.clear();
        bytes = 0;
    }

    synchronized void keepAway(Set<Server> awaited) {
        away.values().retainAll(awaited);
    }

    synchronized boolean isAway(byte[] bytes, int from, int to) {
        return !away.isEmpty() && away.containsKey(Bytes.text(bytes, from, to));
    }

    synchronized void overwritten(byte[] key) {
        away.remove(Bytes.text(key, 0, key.length));
    }
}
