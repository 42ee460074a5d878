package dev.ringway.bench.slots;

import dev.ringway.ownership.Movement;
import dev.ringway.ownership.Ownership;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Ranges;
import dev.ringway.placement.Topology;
import dev.ringway.plan.Planner;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes one contender through seeded changes, and keeps the worst that was seen after any of them. */
final class Series {
    static final int COPIES = 3;

    private final Contender contender;
    private final int racks;
    private final int mostWeight;
    private final SplittableRandom random = new SplittableRandom(Long.getLong("seed", 1));
    private Topology nodes;
    private Placement placement;
    private int joined;

    double fullest;
    double emptiest = 1;
    double busiest;
    double mostMoved;
    int overBudget;
    double slowestMillis;

    /** Places keys on each topology in turn, and remembers the last. */
    interface Contender {
        Placement changeTo(Topology next);
    }

    static final class Planned implements Contender {
        private @Nullable Placement table;

        @Override
        public Placement changeTo(Topology next) {
            table = table == null ? Planner.table(next, COPIES) : table.with(next);
            return table;
        }
    }

    /** Starts with {@code size} nodes in that many racks (0 for none), with whole weights from 1. */
    Series(Contender contender, int size, int racks, int mostWeight) {
        this.contender = contender;
        this.racks = racks;
        this.mostWeight = mostWeight;
        List<Node> first = new ArrayList<>();
        while (joined < size) {
            first.add(newcomer(joined));
        }
        nodes = Topology.of(first);
        placement = contender.changeTo(nodes);
    }

    private Node newcomer(int turn) {
        return Node.of("store-" + joined++ + ".example:7001")
                .withRack(racks == 0 ? "" : "rack-" + turn % racks)
                .withWeight(random.nextInt(mostWeight) + 1);
    }

    Series growTo(int size) {
        while (nodes.size() < size) {
            change(nodes.with(newcomer(joined)));
        }
        return this;
    }

    /** Makes joins in any rack, leaves, like-for-like replacements and changes of weight, within 4 nodes of the size. */
    Series churn(int changes) {
        int size = nodes.size();
        for (int i = 0; i < changes; i++) {
            Node picked = nodes.node(random.nextInt(nodes.size()));
            int kind = random.nextInt(mostWeight > 1 ? 6 : 5);
            long inRack = nodes.nodes().stream()
                    .filter(node -> node.rack().equals(picked.rack()))
                    .count();
            if (kind == 5) {
                change(nodes.withWeight(picked.name(), random.nextInt(mostWeight) + 1));
            } else if (kind == 4 || (inRack == 1 && nodes.size() == size + 4)) {
                change(nodes.replacing(
                        picked.name(), newcomer(0).withRack(picked.rack()).withWeight(picked.weight())));
            } else if (inRack == 1 || nodes.size() - size < random.nextInt(-3, 5)) {
                change(nodes.with(newcomer(random.nextInt(1000))));
            } else {
                change(nodes.without(picked.name()));
            }
        }
        return this;
    }

    private void change(Topology next) {
        long started = System.nanoTime();
        Placement after = contender.changeTo(next);
        slowestMillis = Math.max(slowestMillis, (double) (System.nanoTime() - started) / 1e6);
        Movement movement = Movement.between(placement, after, COPIES);
        double moved = movement.moved() == 0 ? 0 : movement.moved() / movement.minimum();
        mostMoved = Math.max(mostMoved, moved);
        overBudget += moved > 1.1 ? 1 : 0;
        Ownership shares = movement.after();
        fullest = Math.max(fullest, shares.balanceWithinRacks().maxOverMean());
        emptiest = Math.min(emptiest, shares.balanceWithinRacks().minOverMean());
        for (int node = 0; node < next.size(); node++) {
            busiest = Math.max(busiest, shares.ownerShare(node) / shares.fairShare(node));
        }
        nodes = next;
        placement = after;
    }

    Placement placement() {
        return placement;
    }

    long replicaSets() {
        Ranges ranges = placement.ranges().orElseThrow();
        return IntStream.range(0, ranges.count())
                .mapToObj(range -> Set.copyOf(placement.replicasAt(ranges.end(range), COPIES)))
                .distinct()
                .count();
    }
}
