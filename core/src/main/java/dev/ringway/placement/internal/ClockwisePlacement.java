package dev.ringway.placement.internal;

import dev.ringway.hash.KeyHash;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Ranges;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.StandIns;
import dev.ringway.placement.Topology;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;

/**
 * A placement that cuts the circle into ranges, gives each an owner, and finds further replicas in the ranges that
 * follow. The base of every ring, Ringway's or another system's.
 */
public abstract class ClockwisePlacement extends Placement {
    private final Ranges ranges;
    private final Cycle cycle;

    /** {@code cycle} has a cell for each range. */
    protected ClockwisePlacement(Topology topology, KeyHash keyHash, Scheme scheme, Ranges ranges, Cycle cycle) {
        super(topology, keyHash, scheme);
        this.ranges = ranges;
        this.cycle = cycle;
    }

    @Override
    public Optional<Ranges> ranges() {
        return Optional.of(ranges);
    }

    /** Returns the cuts that decide ownership, even where keys do not cover them evenly. */
    public final Ranges cuts() {
        return ranges;
    }

    @Override
    public long tableBytes() {
        return ranges instanceof Points points ? points.bytes() : super.tableBytes();
    }

    @Override
    public StandIns standIns() {
        return StandIns.CLOCKWISE;
    }

    @Override
    public boolean offerCandidates(long position, IntPredicate taker) {
        return cycle.offerCandidates(ranges.at(position), taker);
    }

    @Override
    protected final void findReplicas(long position, int[] into) {
        cycle.findReplicas(ranges.at(position), into);
    }

    @Override
    protected final List<Node> findReplicas(long position, int count) {
        return cycle.isTabled(count) ? cycle.row(ranges.at(position), count) : super.findReplicas(position, count);
    }
}
