package dev.ringway.scenario;

import dev.ringway.placement.Placement;
import dev.ringway.placement.Ranges;
import dev.ringway.placement.StandIns;
import java.util.BitSet;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first live candidate of one position after another. On a ring, a walk that comes to where the last one
 * began takes its answer, so asking in falling order passes a long run of dead nodes only once.
 */
final class StandInSearch implements IntPredicate {
    private static final int NOWHERE = -1;

    private final Placement placement;
    private final BitSet dead;
    private final @Nullable Ranges ring;
    private int lastStart = NOWHERE;
    private int range = NOWHERE;
    private int found;

    StandInSearch(Placement placement, BitSet dead) {
        this.placement = placement;
        this.dead = dead;
        ring = placement.standIns() == StandIns.CLOCKWISE ? placement.ranges().orElse(null) : null;
    }

    /** Returns the node's index, or -1 if only nodes that the placement never offers are left. */
    int firstLiveAt(long position) {
        int start = ring == null ? NOWHERE : ring.at(position);
        range = start;
        if (!placement.offerCandidates(position, this)) {
            found = NOWHERE;
        }
        lastStart = start;
        return found;
    }

    @Override
    public boolean test(int node) {
        if (!dead.get(node)) {
            found = node;
            return true;
        }
        return ring != null && range++ == lastStart;
    }
}
