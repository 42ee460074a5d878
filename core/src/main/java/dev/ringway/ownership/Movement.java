package dev.ringway.ownership;

import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Topology;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * What moves between two placements, which may differ in nodes, scheme or both. Shares are fractions of all copies.
 * Nodes are matched by name, and a copy that only changes rank among a key's replicas does not move. Immutable.
 */
public final class Movement {
    private final Ownership before;
    private final Ownership after;
    private final List<Flow> flows;
    private final double moved;

    /** Copies that leave one node for another. */
    public record Flow(Node from, Node to, double share) {}

    /** A range of which one copy leaves one node for another. */
    public record Move(Range range, Node from, Node to) {}

    private Movement(Ownership before, Ownership after, List<Flow> flows) {
        this.before = before;
        this.after = after;
        this.flows = List.copyOf(flows);
        moved = Math.min(1, flows.stream().mapToDouble(Flow::share).sum());
    }

    /** Measures exactly where both have ranges and share a hash, and otherwise on {@link Sample#DEFAULT}. */
    public static Movement between(Placement before, Placement after) {
        return between(before, after, before.defaultReplicas());
    }

    public static Movement between(Placement before, Placement after, int replicas) {
        return between(before, after, replicas, Sample.DEFAULT);
    }

    /** Measures exactly where both have ranges and share a hash, and otherwise on {@code sample}. */
    public static Movement between(Placement before, Placement after, int replicas, Sample sample) {
        Tally tally = new Tally(before, after, replicas);
        if (hasRanges(before, after)) {
            forEachSegment(before, after, (first, last) -> tally.addAt(last, last, Range.share(first, last)));
            return tally.result(tally.before.result(Basis.EXACT), tally.after.result(Basis.EXACT));
        }
        sample.forEach(key -> {
            long position = before.keyHash().hash(key);
            tally.addAt(position, tally.sameHash ? position : after.keyHash().hash(key), 1);
        });
        Basis basis = new Basis(Basis.Kind.SAMPLE, sample.keys());
        return tally.result(tally.before.result(basis), tally.after.result(basis));
    }

    /** Measures the keys that {@code source} gives, in memory that does not grow with them. */
    public static Movement ofKeys(Placement before, Placement after, int replicas, Consumer<KeyConsumer> source) {
        Tally tally = new Tally(before, after, replicas);
        source.accept(tally);
        return tally.result();
    }

    /** Returns whether what moves between two placements can be given as ranges. */
    public static boolean hasRanges(Placement before, Placement after) {
        return before.ranges().isPresent()
                && after.ranges().isPresent()
                && before.keyHash().equals(after.keyHash());
    }

    /**
     * Returns exactly the ranges that move, in order of their first positions, each as long as it can be.
     *
     * @throws PlacementException unless the placements {@linkplain #hasRanges have ranges}
     */
    public static List<Move> ranges(Placement before, Placement after, int replicas) {
        if (!hasRanges(before, after)) {
            throw new PlacementException("what moves from " + before.scheme() + " to " + after.scheme()
                    + " is scattered over the keys, and has no ranges");
        }
        before.requireReplicas(replicas);
        Transfers transfers = new Transfers(before.topology(), after.topology());
        int[] losers = new int[replicas];
        int[] gainers = new int[replicas];
        List<Move> moves = new ArrayList<>();
        Map<Integer, Integer> latestByGainer = new HashMap<>();
        forEachSegment(before, after, (first, last) -> {
            before.replicaIndexesAt(last, losers);
            after.replicaIndexesAt(last, gainers);
            transfers.forEach(losers, gainers, 1, (from, to, weight) -> {
                Node loser = before.topology().node(from);
                Integer latest = latestByGainer.get(to);
                Move open = latest == null ? null : moves.get(latest);
                if (latest != null && open != null && open.range.last() + 1 == first && open.from.equals(loser)) {
                    moves.set(latest, new Move(new Range(open.range.first(), last), loser, open.to));
                } else {
                    latestByGainer.put(to, moves.size());
                    moves.add(new Move(
                            new Range(first, last), loser, after.topology().node(to)));
                }
            });
        });
        return List.copyOf(moves);
    }

    private static void forEachSegment(Placement before, Placement after, Segments.Visitor visitor) {
        Segments.forEach(before.ranges().orElseThrow(), after.ranges().orElseThrow(), visitor);
    }

    public Ownership before() {
        return before;
    }

    public Ownership after() {
        return after;
    }

    /** Returns the flows, largest first, and equal ones in the order of the nodes. */
    public List<Flow> flows() {
        return flows;
    }

    /** Returns the share that moves. */
    public double moved() {
        return moved;
    }

    /**
     * Returns the least that could move from one perfectly balanced placement to another: 1/5 when a fifth equal node
     * joins. {@link #moved} is below it if the gainers end up with less than their due.
     */
    public double minimum() {
        double gained = 0;
        for (int node = 0; node < after.topology().size(); node++) {
            int earlier = before.topology().indexOf(after.topology().node(node).name());
            gained += Math.max(0, after.allowedShare(node) - (earlier < 0 ? 0 : before.allowedShare(earlier)));
        }
        return gained < 1e-12 ? 0 : gained;
    }

    /** Returns the share that moves beyond what the nodes' actual gains need: what they give and take in exchange. */
    public double needless() {
        double gained = 0;
        for (int node = 0; node < after.topology().size(); node++) {
            gained += Math.max(
                    0,
                    after.share(node) - before.share(after.topology().node(node).name()));
        }
        return moved() - gained < 1e-9 ? 0 : moved() - gained;
    }

    /** Measures the caller's own keys, in memory that does not grow with them. For one thread. */
    public static final class Tally implements KeyConsumer {
        private final Placement from;
        private final Placement to;
        private final Ownership.Tally before;
        private final Ownership.Tally after;
        private final boolean sameHash;
        private final Transfers transfers;
        private final FlowTable table = new FlowTable();

        public Tally(Placement before, Placement after, int replicas) {
            this.from = before;
            this.to = after;
            this.before = new Ownership.Tally(before, replicas);
            this.after = new Ownership.Tally(after, replicas);
            sameHash = before.keyHash().equals(after.keyHash());
            transfers = new Transfers(before.topology(), after.topology());
        }

        @Override
        public void accept(byte[] key, int offset, int length, double weight) {
            long position = from.keyHash().hash(key, offset, length);
            addAt(position, sameHash ? position : to.keyHash().hash(key, offset, length), weight);
        }

        private void addAt(long positionBefore, long positionAfter, double weight) {
            transfers.forEach(before.addAt(positionBefore, weight), after.addAt(positionAfter, weight), weight, table);
        }

        /** Returns the movement of the keys so far. Throws a {@link PlacementException} if they weigh nothing. */
        public Movement result() {
            return result(before.result(), after.result());
        }

        private Movement result(Ownership ownedBefore, Ownership ownedAfter) {
            Topology losers = from.topology();
            Topology gainers = to.topology();
            double copies = before.total() * ownedBefore.replicas();
            List<Flow> flows = new ArrayList<>();
            table.forEach((loser, gainer, weight) ->
                    flows.add(new Flow(losers.node(loser), gainers.node(gainer), weight / copies)));
            flows.sort(Comparator.comparingDouble(flow -> -flow.share));
            return new Movement(ownedBefore, ownedAfter, flows);
        }
    }

    @Override
    public String toString() {
        return moved + " moves from " + before.placement() + " to " + after.placement();
    }
}
