package dev.ringway.cluster;

import dev.ringway.cluster.Roster.Member;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How far a store's change has come. Immutable.
 *
 * @param copiedBytes of keys and values, uncompressed
 * @param expectedBytes those and an estimate of the rest
 * @param awaited members that must be given copies, and are not running
 * @param withoutQuorum how many slots of the store have too few running members to serve or to move
 */
public record StoreProgress(
        StoreChange change,
        int slotsLeft,
        long copiedBytes,
        long expectedBytes,
        List<Member> awaited,
        int withoutQuorum) {
    /** Returns the progress, unless no change of a store is under way. */
    public static Optional<StoreProgress> of(ClusterState state) {
        return state.map().storeChange().map(change -> of(change, new Seating(state.map()), state.attendance()));
    }

    private static StoreProgress of(StoreChange change, Seating seating, Attendance attendance) {
        Map<Member, Integer> owed = seating.owed();
        long flipped = seating.roster().copiedBytes();
        long copied = flipped + attendance.copying();
        double rest = owed.values().stream().mapToInt(Integer::intValue).sum()
                * attendance.slotBytes().orElse(0);
        return new StoreProgress(
                change,
                (int) seating.unsettled().count(),
                copied,
                Math.max(copied, flipped + Math.round(rest)),
                owed.keySet().stream()
                        .filter(member -> !attendance.isRunning(member))
                        .toList(),
                seating.withoutQuorum(attendance.running(seating.roster())));
    }

    public int slots() {
        return change.slots();
    }
}
