package dev.ringway.scenario;

import dev.ringway.hash.SplitMix;
import dev.ringway.ownership.Balance;
import dev.ringway.ownership.Basis;
import dev.ringway.ownership.FairShares;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import dev.ringway.placement.internal.Points;
import dev.ringway.scenario.workload.Demand;
import dev.ringway.scheme.Schemes;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * How balance improves with points, and what they cost. One set of names is one draw of chance, so each row is also
 * measured on many seeded renamings of the same nodes.
 */
public final class BalanceScenario {
    private static final List<Integer> POINTS = List.of(1, 4, 16, 50, 100, 256, 500, 1000, 2500, 10_000);
    private static final Map<String, Knob> KNOBS = Map.of(
            "ring", new Knob("points", POINTS),
            "treemap", new Knob("points", POINTS),
            "ex-hash-ring", new Knob("replicas", POINTS),
            "multi-probe", new Knob("probes", List.of(1, 2, 5, 11, 21, 41)),
            "maglev", new Knob("table_size", List.of(251, 1021, 4093, 16_381, 65_537, 655_373)));

    private static final int WANTED_NODE_DRAWS = 1000;
    private static final long WORK_A_ROW = 3_000_000;

    private final Setting setting;
    private final ToDoubleFunction<Placement> lookupNanos;
    // The positions of keys depend on the hash alone, so all rows share them.
    private @Nullable Demand hashedKeys;

    private record Knob(String option, List<Integer> values) {}

    /** One placement, measured. */
    public record Measured(Placement placement, Balance balance, double lookupNanos) {}

    /**
     * One value of the option.
     *
     * @param own the placement with the nodes' own names
     * @param typicalDeviation the root mean square over all trials
     * @param typicalFullest the mean over all trials of the fullest node's load
     */
    public record Row(int value, Measured own, int trials, double typicalDeviation, double typicalFullest) {}

    /**
     * The outcome.
     *
     * @param scheme the name of the scheme in the rows: the user's, or the ring if the user's has nothing to tune
     * @param advice the first row that typically meets the target, and does with the nodes' own names
     */
    public record Result(
            Setting setting,
            Measured current,
            String scheme,
            String option,
            List<Row> rows,
            double target,
            Optional<Row> advice) {}

    /** {@code lookupNanos} times a placement's lookups: the one figure that no seed decides. */
    public BalanceScenario(Setting setting, ToDoubleFunction<Placement> lookupNanos) {
        this.setting = setting;
        this.lookupNanos = lookupNanos;
    }

    /** Runs it, with advice for a deviation of at most {@code target}, a fraction of the fair share.
     *
     * @param progress told what fraction is done
     */
    public Result run(double target, DoubleConsumer progress) {
        if (!(target > 0 && target < 1)) {
            throw new PlacementException("the target is a deviation between 0 and 1, such as 0.05");
        }
        Placement current = setting.placement();
        Measured now = measure(current);
        boolean tunable = KNOBS.containsKey(current.scheme().name())
                && setting.topology().nodes().stream()
                        .allMatch(node -> node.tokens().isEmpty());
        Scheme scheme = tunable ? current.scheme() : Scheme.of("ring");
        Topology nodes = tunable ? setting.topology() : setting.plainNodes();
        hashedKeys = tunable ? hashedKeys : null;
        Knob knob = Objects.requireNonNull(KNOBS.get(scheme.name()));
        double totalWeight = nodes.nodes().stream().mapToDouble(Node::weight).sum();
        Steps<Row> steps = new Steps<>();
        for (int value : knob.values) {
            boolean fits = knob.values.equals(POINTS)
                    ? value * totalWeight <= Points.MAX / 4.0
                    : !scheme.name().equals("maglev") || value >= nodes.activeCount();
            if (fits) {
                steps.add(() -> row(scheme.with(knob.option, value), value, nodes));
            }
        }
        List<Row> rows = steps.run(progress);
        Optional<Row> advice = rows.stream()
                .filter(row -> Math.max(row.typicalDeviation, row.own.balance.stddevOverMean()) <= target)
                .findFirst();
        return new Result(setting, now, scheme.name(), knob.option, rows, target, advice);
    }

    private Row row(Scheme scheme, int value, Topology nodes) {
        Measured own = measure(Schemes.place(scheme, nodes));
        long work = setting.workload().basis(own.placement).keys()
                        * (scheme.name().equals("multi-probe") ? value : 1)
                + own.placement.ranges().map(ranges -> (long) ranges.count()).orElse(0L);
        int trials = (int) Math.max(1, Math.min(WANTED_NODE_DRAWS / nodes.activeCount(), WORK_A_ROW / work));
        double squares = 0;
        double fullest = 0;
        for (int trial = 0; trial < trials; trial++) {
            Balance balance = trial == 0 ? own.balance : balance(Schemes.place(scheme, renamed(nodes, trial)));
            squares += balance.stddevOverMean() * balance.stddevOverMean();
            fullest += balance.maxOverMean();
        }
        return new Row(value, own, trials, Math.sqrt(squares / trials), fullest / trials);
    }

    private Topology renamed(Topology nodes, int trial) {
        long seed = SplitMix.draw(setting.seed(), trial);
        return Setting.mapNodes(
                nodes,
                index -> Node.of(Long.toHexString(SplitMix.draw(seed, index + 1L)))
                        .withWeight(nodes.node(index).weight())
                        .withRack(nodes.node(index).rack()));
    }

    private Measured measure(Placement placement) {
        return new Measured(placement, balance(placement), lookupNanos.applyAsDouble(placement));
    }

    private Balance balance(Placement placement) {
        Demand demand;
        if (setting.workload().basis(placement).kind() == Basis.Kind.EXACT) {
            demand = setting.workload().on(placement);
        } else {
            hashedKeys = hashedKeys == null ? setting.workload().on(placement) : hashedKeys;
            demand = hashedKeys;
        }
        return Balance.of(
                demand.sharesByNode(placement, setting.replicas()), FairShares.byWeight(placement.inService()));
    }
}
