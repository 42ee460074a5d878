package dev.ringway.scenario;

import dev.ringway.ownership.Balance;
import dev.ringway.ownership.FairShares;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.StandIns;
import dev.ringway.placement.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;

/**
 * Some nodes die, and the rest take their requests. A node's capacity follows its weight, and one that is asked for
 * more than its capacity dies in the next round.
 */
public final class FailureScenario {
    private static final double NOISE = 1e-9;
    private static final OptionalDouble UNBOUNDED = OptionalDouble.empty();

    private final Setting setting;
    private final Conditions conditions;
    private final double[] capacities;

    /**
     * The state of the cluster when it happens.
     *
     * @param utilisation all requests over all capacity
     * @param epsilon the slack of bounded loads
     * @param hitRate the part of the reads that a warm cache answers
     */
    public record Conditions(double utilisation, double epsilon, double hitRate) {
        public Conditions {
            require(
                    utilisation > 0 && utilisation <= 1,
                    "the utilisation is a fraction above 0 and up to 1, such as 0.7");
            require(epsilon > 0 && epsilon <= 10, "epsilon must be above 0 and at most 10, such as 0.05");
            require(hitRate >= 0 && hitRate < 1, "the hit rate is a fraction from 0 to below 1, such as 0.95");
        }
    }

    /**
     * How one way of placing keys fares.
     *
     * @param before each node's utilisation, by index, before the failure
     * @param after the same just after it
     * @param taken each node's part of the dead nodes' requests
     * @param cascade the nodes that die in each round after the failure
     * @param safeUtilisation the highest utilisation at which this failure overloads no node
     * @param cold the share of all requests that the failure sends to a node without their key
     * @param databaseLoad for a cache, the misses just after the failure over those before it
     */
    public record Outcome(
            String label,
            List<Double> before,
            List<Double> after,
            List<Double> taken,
            List<List<Node>> cascade,
            boolean collapses,
            double safeUtilisation,
            double cold,
            double databaseLoad) {
        public double peak() {
            return after.stream().mapToDouble(Double::doubleValue).max().orElseThrow();
        }

        /** Returns how many nodes take any of the dead nodes' requests. */
        public long heirs() {
            return taken.stream().filter(part -> part > 0).count();
        }

        public int deaths() {
            return cascade.stream().mapToInt(List::size).sum();
        }
    }

    /** The outcome for the user's placement, and then for others on the same nodes. */
    public record Result(Setting setting, Conditions conditions, List<Node> failed, List<Outcome> outcomes) {}

    public FailureScenario(Setting setting, Conditions conditions) {
        this.setting = setting;
        this.conditions = conditions;
        capacities = Arrays.stream(FairShares.byWeight(setting.topology()))
                .map(share -> share / conditions.utilisation)
                .toArray();
    }

    /**
     * Kills the named nodes, or the one with the most requests if there are none.
     *
     * @param progress told what fraction is done
     */
    public Result run(List<String> names, DoubleConsumer progress) {
        Topology topology = setting.topology();
        Failover own = failover(setting.placement());
        BitSet failed = new BitSet();
        names.forEach(name -> failed.set(topology.indexOf(topology.node(name).name())));
        if (names.isEmpty()) {
            double[] ones = new double[topology.size()];
            Arrays.fill(ones, 1);
            failed.set(Balance.of(own.spread(new BitSet(), UNBOUNDED).shares(), ones)
                    .fullest());
        }
        // A node may have weight, and yet too little for another system to give it a point.
        require(
                setting.placement().offerCandidates(0, node -> !failed.get(node)),
                "no node would be left to take the load");

        List<Node> dying = failed.stream().mapToObj(topology::node).toList();
        return new Result(setting, conditions, dying, contenders(own, failed).run(progress));
    }

    private Steps<Outcome> contenders(Failover own, BitSet failed) {
        Topology plain = setting.plainNodes();
        OptionalDouble bounded = OptionalDouble.of(conditions.epsilon);
        Failover onePoint = failover(Placements.ring(evenlySpaced(plain)));
        Scheme scheme = setting.placement().scheme();
        Steps<Outcome> steps = new Steps<>();
        steps.add(() -> outcome(scheme.name() + " (yours)", own, UNBOUNDED, failed));
        steps.add(() -> outcome(scheme.name() + ", bounded loads", own, bounded, failed));
        steps.add(() -> outcome("ring, 1 point a node", onePoint, UNBOUNDED, failed));
        steps.add(() -> outcome("ring, 1 point, bounded loads", onePoint, bounded, failed));
        if (!scheme.equals(Placements.ring(Topology.named("any")).scheme()) || !plain.equals(setting.topology())) {
            steps.add(() -> outcome("ring, 256 points a node", failover(Placements.ring(plain)), UNBOUNDED, failed));
        }
        if (setting.placement().standIns() != StandIns.NONE) {
            // Its clients know no racks. On a list in order of rack, each rack's first node would hold a copy of most
            // keys.
            Topology equal = Setting.mapNodes(
                    plain,
                    index -> plain.node(index)
                            .withRack("")
                            .withWeight(Math.signum(plain.node(index).weight())));
            String label = plain.hasEqualWeights() ? "modulo" : "modulo, blind to weights";
            steps.add(() -> outcome(label, failover(Placements.modulo(equal)), UNBOUNDED, failed));
        }
        return steps;
    }

    private Failover failover(Placement placement) {
        return new Failover(placement, setting.replicas(), setting.workload());
    }

    // One point each, at its best: arcs in exact proportion to weight, so that only the failure unbalances it.
    private static Topology evenlySpaced(Topology nodes) {
        double[] ends = FairShares.byWeight(nodes);
        for (int node = 1; node < ends.length; node++) {
            ends[node] += ends[node - 1];
        }
        return Setting.mapNodes(nodes, index -> nodes.node(index).withTokens((long) (ends[index] * 0x1p63) << 1));
    }

    private Outcome outcome(String label, Failover failover, OptionalDouble epsilon, BitSet failed) {
        Failover.Spread before = failover.spread(new BitSet(), epsilon);
        Failover.Spread after = failover.spread(failed, epsilon);
        double[] gains = new double[capacities.length];
        Arrays.setAll(gains, node -> Math.max(0, after.shares()[node] - before.shares()[node]));
        double gained = Arrays.stream(gains).sum();

        List<List<Node>> cascade = new ArrayList<>();
        BitSet dead = (BitSet) failed.clone();
        for (int[] dying = overloaded(after, dead); dying.length > 0; dying = nextToDie(failover, epsilon, dead)) {
            Arrays.stream(dying).forEach(dead::set);
            cascade.add(Arrays.stream(dying).mapToObj(setting.topology()::node).toList());
        }
        List<Double> utilisations = utilisations(after);
        double peak =
                utilisations.stream().mapToDouble(Double::doubleValue).max().orElseThrow();
        double cold = Math.max(0, after.cold() - before.cold());
        return new Outcome(
                label,
                utilisations(before),
                utilisations,
                Arrays.stream(gains)
                        .map(gain -> gain > NOISE * gained ? gain / gained : 0)
                        .boxed()
                        .toList(),
                cascade,
                survivors(dead).findAny().isEmpty(),
                Math.min(1, conditions.utilisation / peak),
                cold,
                1 + cold * conditions.hitRate / (1 - conditions.hitRate));
    }

    // Once the survivors together cannot carry the load, all of them will die, so the last round takes them all.
    private int[] nextToDie(Failover failover, OptionalDouble epsilon, BitSet dead) {
        return survivors(dead).mapToDouble(node -> capacities[node]).sum() < 1 - NOISE
                ? survivors(dead).toArray()
                : overloaded(failover.spread(dead, epsilon), dead);
    }

    private int[] overloaded(Failover.Spread spread, BitSet dead) {
        return survivors(dead)
                .filter(node -> spread.shares()[node] > capacities[node] * (1 + NOISE))
                .toArray();
    }

    private IntStream survivors(BitSet dead) {
        return Arrays.stream(setting.topology().active()).filter(node -> !dead.get(node));
    }

    private List<Double> utilisations(Failover.Spread spread) {
        return IntStream.range(0, capacities.length)
                .mapToObj(node -> capacities[node] == 0 ? 0 : spread.shares()[node] / capacities[node])
                .toList();
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new PlacementException(message);
        }
    }
}
