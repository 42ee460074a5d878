package dev.ringway.scenario;

import dev.ringway.hash.KeyHash;
import dev.ringway.ownership.Basis;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import dev.ringway.scheme.Schemes;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;

/**
 * The chance that nodes failing at once, at random, cost some key its quorum or all its copies. It grows with the
 * number of distinct replica sets, since each is one more way to be unlucky.
 */
public final class AvailabilityScenario {
    /** The most copies that it takes. */
    public static final int MAX_REPLICAS = 9;

    /** The most simultaneous failures that it takes. */
    public static final int MAX_FAILURES = 100;

    private final Setting setting;
    private final int failures;
    private final Topology racked;
    private final boolean racksAssumed;

    /**
     * How one way of placing keys fares. The lists are for 1 failure, 2 failures and so on.
     *
     * @param basis how the replica sets were found; a sample may miss some
     * @param rackLosesQuorum the fraction of racks whose failure costs some key its quorum
     */
    public record Outcome(
            String label,
            Basis basis,
            int replicaSets,
            List<Chance> losesQuorum,
            List<Chance> losesAllCopies,
            double rackLosesQuorum) {}

    /**
     * The outcome for the user's placement, and then for others on the same nodes.
     *
     * @param racksAssumed whether the nodes have no racks, and were dealt in turn to as many as there are copies
     */
    public record Result(Setting setting, int failures, int racks, boolean racksAssumed, List<Outcome> outcomes) {}

    /** Prepares for 1 to {@code failures} failures. */
    public AvailabilityScenario(Setting setting, int failures) {
        int most = Math.min(MAX_FAILURES, setting.topology().activeCount());
        if (failures < 1 || failures > most) {
            throw new PlacementException("the failures must be from 1 to " + most + ", not " + failures);
        }
        if (setting.replicas() > MAX_REPLICAS) {
            throw new PlacementException("availability takes up to " + MAX_REPLICAS + " replicas");
        }
        this.setting = setting;
        this.failures = failures;
        Topology plain = setting.plainNodes();
        racksAssumed = plain.nodes().stream().allMatch(node -> node.rack().isEmpty());
        racked = racksAssumed
                ? Setting.mapNodes(plain, index -> plain.node(index).withRack("r" + index % setting.replicas()))
                : plain;
    }

    /** Returns how many of a key's copies must fail for it to lose its majority. */
    public static int quorumBreaker(int replicas) {
        return replicas - replicas / 2;
    }

    /** Runs it, and tells {@code progress} what fraction is done. */
    public Result run(DoubleConsumer progress) {
        Topology rackless = Setting.mapNodes(racked, index -> racked.node(index).withRack(""));
        Scheme slots = Schemes.forReplicas(Scheme.of("slots"), setting.replicas());
        Steps<Outcome> steps = new Steps<>();
        steps.add(() -> outcome(setting.placement().scheme().name() + " (yours)", setting.placement()));
        for (Topology nodes : List.of(rackless, racked)) {
            String suffix = nodes.equals(racked) ? ", racks" : "";
            steps.add(() -> outcome("ring, 256 points" + suffix, Placements.ring(nodes, KeyHash.xxh3(), 256)));
            steps.add(() -> outcome("ring, 16 points" + suffix, Placements.ring(nodes, KeyHash.xxh3(), 16)));
            steps.add(() -> outcome("slots" + suffix, Schemes.place(slots, nodes)));
        }
        List<Outcome> outcomes = steps.run(progress);
        return new Result(setting, failures, racked.racks().count(), racksAssumed, outcomes);
    }

    private Outcome outcome(String label, Placement placement) {
        int replicas = setting.replicas();
        ReplicaSets sets =
                new ReplicaSets(placement, replicas, setting.workload().on(placement));
        long fatalRacks = IntStream.range(0, racked.racks().count())
                .filter(rack -> sets.isStruck(racked.racks().nodes(rack), quorumBreaker(replicas)))
                .count();
        return new Outcome(
                label,
                setting.workload().basis(placement),
                sets.count(),
                sets.chances(quorumBreaker(replicas), failures, setting.seed()),
                sets.chances(replicas, failures, setting.seed()),
                (double) fatalRacks / racked.racks().count());
    }
}
