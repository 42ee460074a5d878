package dev.ringway.router;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Handover;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Ranges;
import java.util.List;
import java.util.function.LongConsumer;

/** The keys that one worker may work on under one map: those that it owns, less those that it is handing over. */
record Holding(ClusterMap map, String worker, boolean any) {
    static Holding of(ClusterMap map, String worker) {
        return new Holding(map, worker, true);
    }

    Holding none() {
        return new Holding(map, worker, false);
    }

    boolean contains(long position) {
        if (!any || !owns(map.servingAt(position), position)) {
            return false;
        }
        Handover open = map.handover().orElse(null);
        return open == null
                || open.step() == Handover.Step.SWITCH
                || !open.range().contains(position)
                || owns(open.to(), position);
    }

    private boolean owns(Placement placement, long position) {
        return placement.ownerAt(position).name().equals(worker);
    }

    boolean isInMap() {
        return placements().stream().anyMatch(placement -> placement.topology().contains(worker));
    }

    boolean hasRanges() {
        return placements().stream().allMatch(placement -> placement.ranges().isPresent());
    }

    /** Gives every position after which {@link #contains} may change, in any order. */
    void forEachCut(LongConsumer cut) {
        map.handover().map(Handover::range).ifPresent(portion -> {
            cut.accept(portion.first() - 1);
            cut.accept(portion.last());
        });
        for (Placement placement : placements()) {
            Ranges ranges = placement.ranges().orElseThrow();
            int self = placement.topology().indexOf(worker);
            for (int range = 0; self >= 0 && range < ranges.count(); range++) {
                if (placement.ownerIndexAt(ranges.end(range)) == self) {
                    cut.accept(ranges.end((range == 0 ? ranges.count() : range) - 1));
                    cut.accept(ranges.end(range));
                }
            }
        }
    }

    private List<Placement> placements() {
        return map.handover().map(open -> List.of(open.from(), open.to())).orElse(List.of(map.placement()));
    }
}
