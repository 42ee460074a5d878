package dev.ringway.proxy.change;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.proxy.notice.Entry;
import dev.ringway.proxy.notice.Notice;
import dev.ringway.proxy.server.Board;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets a cache's proxy serve on while it cannot reach the map's home. The home drops it in time, and may be up for all
 * others. So it posts a notice with the epoch that it holds, for which they wait as they did for its registration.
 * Thread-safe. Times are those of {@link System#nanoTime}.
 */
final class Absence {
    private final Board board;
    private long lastRegistered;
    private @Nullable Notice notice;
    private String held = "";

    Absence(Board board, long now) {
        this.board = board;
        lastRegistered = now;
    }

    /** Says which map is in use, and whether the proxy has done all that it asks. */
    synchronized void uses(ClusterMap map, boolean fully) {
        held = prefix(map) + (fully ? map.epoch() : map.epoch() - 1);
    }

    /** Call this several times a second. */
    synchronized void note(boolean registered, long now) {
        lastRegistered = registered ? now : lastRegistered;
        if (registered && notice != null) {
            notice.withdraw();
            board.update(notice);
            notice = null;
        } else if (!registered && notice == null) {
            notice = board.post(held, () -> Entry.Kind.CUT_OFF, null);
        }
    }

    /** Returns whether no change can have gone past it since it was last registered. */
    synchronized boolean isCovered(long now) {
        return notice == null ? now - lastRegistered < Notice.LIFE_NANOS : notice.covers(lastRegistered, now);
    }

    /** Returns whether the notices name a proxy that is cut off, and does not hold this map. */
    static boolean isAnyBehind(List<Entry> notices, ClusterMap map) {
        String prefix = prefix(map);
        return notices.stream()
                .filter(entry -> entry.kind() == Entry.Kind.CUT_OFF)
                .map(Entry::subject)
                .anyMatch(subject -> subject.startsWith(prefix) && !subject.equals(prefix + map.epoch()));
    }

    private static String prefix(ClusterMap map) {
        return Entry.subjectOf(map.cluster()) + "/";
    }
}
