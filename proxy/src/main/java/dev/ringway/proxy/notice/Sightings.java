package dev.ringway.proxy.notice;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The notices of other proxies, as far as they have been read. For one thread.
 *
 * <p>Time is counted in rounds of reading, so that a proxy which was paused or cut off takes nobody for gone.
 */
public final class Sightings {
    /** A round lasts at least this long. */
    public static final long ROUND_MILLIS = 200;

    private static final int ROUNDS_TO_ABANDON = 15;
    private static final int ROUNDS_TO_ERASE = 10;
    private static final int MOST_SETTLED = 16_384;

    private record Sighting(Entry entry, long round) {}

    private final Map<String, Sighting> open = new HashMap<>();
    // The round in which each ended. A server that was away can show an old copy long afterwards.
    private final Map<String, Long> settled = new LinkedHashMap<>();
    private long round;
    private long busyUntil;

    /** Takes an entry that a server holds, and returns whether all have had time to see its end, so that it can go. */
    public boolean see(Entry entry) {
        busyUntil = round + 2;
        String id = entry.id();
        if (entry.kind() == Entry.Kind.SETTLED) {
            open.remove(id);
            if (settled.putIfAbsent(id, round) == null && settled.size() > MOST_SETTLED) {
                settled.remove(settled.keySet().iterator().next());
            }
        }
        Long ended = settled.get(id);
        if (ended == null) {
            open.merge(
                    id, new Sighting(entry, round), (known, seen) -> entry.beat() > known.entry.beat() ? seen : known);
        }
        return ended != null && round - ended >= ROUNDS_TO_ERASE;
    }

    /** Ends a round in which a server answered, and forgets notices that no longer matter here. */
    public void endRound(Predicate<Entry> matters) {
        round++;
        open.values().removeIf(sighting -> !matters.test(sighting.entry));
    }

    /** Returns whether there is nothing to follow or to erase. */
    public boolean isQuiet() {
        return open.isEmpty() && round >= busyUntil;
    }

    public Claims about(String subject) {
        Predicate<Entry> same = entry -> entry.subject().equals(subject);
        List<Entry> live = live().filter(same).toList();
        List<Entry> gone = abandoned().filter(same).toList();
        return new Claims(
                !live.isEmpty() || !gone.isEmpty(),
                live.stream().anyMatch(entry -> entry.kind() == Entry.Kind.AWAY),
                gone);
    }

    public Stream<Entry> live() {
        return open.values().stream().filter(seen -> !isAbandoned(seen)).map(Sighting::entry);
    }

    public Stream<Entry> abandoned() {
        return open.values().stream().filter(this::isAbandoned).map(Sighting::entry);
    }

    private boolean isAbandoned(Sighting sighting) {
        return round - sighting.round > ROUNDS_TO_ABANDON;
    }
}
