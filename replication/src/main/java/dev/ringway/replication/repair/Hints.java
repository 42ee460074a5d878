package dev.ringway.replication.repair;

import dev.ringway.replication.coordinator.Mend;
import dev.ringway.replication.coordinator.Tenure;
import dev.ringway.replication.data.Key;
import dev.ringway.replication.host.Counter;
import dev.ringway.replication.host.Counters;
import dev.ringway.replication.peer.Peer;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * The keys whose writes a replica has missed, mended as soon as it is up. A hint holds no value and never counts as a
 * copy. Hints live in memory, within a bound, and die with their term: the next term's sweep finds the same keys.
 */
final class Hints {
    private static final int BYTES_A_HINT = 128;
    private static final int HINTS_A_TURN = 256;

    private final Map<Peer, Set<Hint>> byPeer = new LinkedHashMap<>();
    private final Counters counters;
    private long room;

    Hints(long maxBytes, Counters counters) {
        this.room = maxBytes;
        this.counters = counters;
    }

    /** Returns whether there was room. */
    boolean note(Tenure tenure, int position, Key key) {
        Hint hint = new Hint(tenure, position, key);
        if (room < hint.size()) {
            counters.increment(Counter.HINTS_DROPPED);
            return false;
        }
        if (byPeer.computeIfAbsent(tenure.group().peer(position), peer -> new LinkedHashSet<>())
                .add(hint)) {
            room -= hint.size();
            counters.increment(Counter.HINTS_NOTED);
        }
        return true;
    }

    /** Replays some, and returns whether more could be at once. */
    boolean replay() {
        if (byPeer.isEmpty()) {
            return false;
        }
        byPeer.forEach((peer, hints) -> {
            Iterator<Hint> oldest = hints.iterator();
            for (int left = HINTS_A_TURN; left > 0 && oldest.hasNext() && canTake(peer); left--) {
                Hint hint = oldest.next();
                oldest.remove();
                room += hint.size();
                new Mend(hint.tenure, hint.key, hint.position, Mend.BEHIND, this::replayed).start();
            }
        });
        byPeer.values().removeIf(Set::isEmpty);
        return byPeer.keySet().stream().anyMatch(Hints::canTake);
    }

    private void replayed(int sentBytes) {
        counters.increment(Counter.HINTS_REPLAYED);
    }

    private static boolean canTake(Peer peer) {
        return peer.isUp() && !peer.isFull() && Comparison.hasRoom(peer);
    }

    /** Forgets the hints of ended terms, which a replica that never returns would leave for good. */
    void prune() {
        for (Set<Hint> hints : byPeer.values()) {
            hints.removeIf(hint -> {
                room += hint.tenure.isServing() ? 0 : hint.size();
                return !hint.tenure.isServing();
            });
        }
    }

    int size() {
        return byPeer.values().stream().mapToInt(Set::size).sum();
    }

    private record Hint(Tenure tenure, int position, Key key) {
        int size() {
            return BYTES_A_HINT + key.bytes().length;
        }
    }
}
