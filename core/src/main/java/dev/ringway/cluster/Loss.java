package dev.ringway.cluster;

import dev.ringway.cluster.Roster.Seat;
import java.util.HashSet;
import java.util.Set;

/**
 * What it costs a store to go on without some members. Immutable.
 *
 * @param behind slots left with a minority of their copies, which may lack the latest acknowledged writes
 * @param emptied slots left with no whole copy
 */
public record Loss(int behind, int emptied) {
    public static final Loss NONE = new Loss(0, 0);

    public static Loss of(Roster roster, Set<Long> lost) {
        int behind = 0;
        int emptied = 0;
        for (Roster.Run run : roster.runs()) {
            Set<Long> survivors =
                    new HashSet<>(run.replicas().stream().map(Seat::member).toList());
            survivors.removeAll(lost);
            if (survivors.isEmpty()) {
                emptied += run.slots().size();
            } else if (!new SlotSeats(run.epoch(), run.replicas(), run.next()).hasQuorumIn(survivors)) {
                behind += run.slots().size();
            }
        }
        return new Loss(behind, emptied);
    }
}
