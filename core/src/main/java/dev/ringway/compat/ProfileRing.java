package dev.ringway.compat;

import dev.ringway.placement.Placement;
import dev.ringway.placement.Ranges;
import dev.ringway.placement.StandIns;
import dev.ringway.placement.Topology;
import dev.ringway.placement.internal.ClockwisePlacement;
import dev.ringway.placement.internal.Cycle;
import dev.ringway.placement.internal.Points;
import dev.ringway.placement.internal.ReplicaPicker;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;

/** The ring that most profiles come down to: a key belongs to the first point at or after it. */
final class ProfileRing extends ClockwisePlacement {
    private final Draft.Result draft;
    private final Points points;
    private final boolean keysCoverCircle;
    private final Replication replication;
    private final int holders;

    /**
     * How a system picks a key's further replicas from the nodes that follow its owner.
     *
     * @param usual how many replicas it keeps
     * @param most how many it can name
     * @param acrossRacks whether it passes over used racks, as Cassandra's NetworkTopologyStrategy does
     */
    record Replication(int usual, int most, boolean acrossRacks) {
        static final Replication NONE = new Replication(1, 1, false);
        static final Replication CLOCKWISE = new Replication(1, Integer.MAX_VALUE, false);

        ReplicaPicker picker(Topology nodes, int count) {
            int spares = acrossRacks ? Math.max(0, count - nodes.racks().count()) : count;
            return new ReplicaPicker(nodes.racks()::of, new ReplicaPicker.Rule(count, 1, spares, count, false));
        }
    }

    ProfileRing(Draft.Result draft, Points points, boolean keysCoverCircle, Replication replication) {
        super(
                draft.nodes(),
                draft.hash(),
                draft.scheme(),
                points,
                new Cycle(
                        draft.nodes(),
                        points.count(),
                        points::node,
                        count -> replication.picker(draft.nodes(), count)));
        this.draft = draft;
        this.points = points;
        this.keysCoverCircle = keysCoverCircle;
        this.replication = replication;
        BitSet seen = new BitSet();
        for (int point = 0; point < points.count(); point++) {
            seen.set(points.node(point));
        }
        holders = seen.cardinality();
    }

    @Override
    public int ownerIndexAt(long position) {
        return points.nodeAt(position);
    }

    @Override
    public Placement with(Topology next) {
        return draft.profile().follow(this, next);
    }

    @Override
    public boolean offerCandidates(long position, IntPredicate taker) {
        Draft.Failover failover = draft.failover();
        return failover == null ? super.offerCandidates(position, taker) : failover.offer(position, taker);
    }

    @Override
    public Topology inService() {
        return draft.inService();
    }

    @Override
    public int maxReplicas() {
        return Math.min(holders, replication.most());
    }

    @Override
    public int defaultReplicas() {
        return Math.min(holders, replication.usual());
    }

    @Override
    public StandIns standIns() {
        return draft.failover() == null ? StandIns.CLOCKWISE : StandIns.CANDIDATES;
    }

    @Override
    public Optional<Ranges> ranges() {
        return keysCoverCircle ? super.ranges() : Optional.empty();
    }

    @Override
    public List<String> warnings() {
        return draft.warnings();
    }
}
