package dev.ringway.proxy.route;

import dev.ringway.net.wire.Bytes;
import dev.ringway.placement.Placement;
import dev.ringway.proxy.server.Server;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The old values that changes leave behind in a memcached pool that is not a cache. Nothing is swept there, so a key
 * that has moved stays on its earlier server. If a client has written it since, it is deleted there before that server
 * owns it again. Thread-safe.
 */
public final class Leftovers {
    private static final int MOST_PLACEMENTS = 8;
    private static final int MOST_BYTES = 32 << 20;
    private static final int BYTES_PER_KEY = 80;

    /** The keys that have been written away from the servers that a placement gives them. */
    private record Earlier(Placement placement, Set<String> keys) {}

    private final List<Earlier> followed = new CopyOnWriteArrayList<>();
    private final List<Placement> lost = new CopyOnWriteArrayList<>();
    private long bytes;

    /** Starts to follow the writes of keys that a change takes from their servers in this placement. */
    public synchronized void leave(Placement placement) {
        if (followed.stream().anyMatch(earlier -> earlier.placement.equals(placement))) {
            return;
        }
        if (followed.size() == MOST_PLACEMENTS) {
            giveUpOldest();
        }
        followed.add(new Earlier(placement, new HashSet<>()));
    }

    /** Returns the placements whose servers have missed more writes than it could list. */
    public List<Placement> lost() {
        return lost;
    }

    void written(Routes routes, byte[] frame, int from, int to, Server owner) {
        if (followed.isEmpty()) {
            return;
        }
        for (Earlier earlier : followed) {
            long position = earlier.placement.keyHash().hash(frame, from, to - from);
            if (!owner.equals(routes.find(earlier.placement.ownerAt(position)))) {
                add(earlier, Bytes.text(frame, from, to));
            }
        }
    }

    private synchronized void add(Earlier earlier, String key) {
        if (earlier.keys.add(key)) {
            bytes += key.length() + BYTES_PER_KEY;
        }
        while (bytes > MOST_BYTES && !followed.isEmpty()) {
            giveUpOldest();
        }
    }

    private void giveUpOldest() {
        lost.add(followed.remove(0).placement);
        bytes = followed.stream()
                .flatMap(earlier -> earlier.keys.stream())
                .mapToLong(key -> key.length() + BYTES_PER_KEY)
                .sum();
    }

    /** Has each server delete, before it serves on, the old values of the keys that these routes give back to it, or are about to. */
    public synchronized void giveBack(Routes routes) {
        for (Earlier earlier : followed) {
            for (String text : new ArrayList<>(earlier.keys)) {
                byte[] key = Bytes.of(text);
                Server server = routes.find(earlier.placement.owner(key));
                if (server != null && routes.isInRangesOf(server.address(), key)) {
                    server.health().oweReplaced(key);
                    earlier.keys.remove(text);
                    bytes -= text.length() + BYTES_PER_KEY;
                }
            }
        }
        if (routes.map().handover().isEmpty()) {
            followed.removeIf(earlier -> earlier.placement.equals(routes.map().placement()));
        }
    }
}
