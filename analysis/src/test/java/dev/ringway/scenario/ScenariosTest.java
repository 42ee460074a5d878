package dev.ringway.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ringway.hash.KeyHash;
import dev.ringway.ownership.Movement;
import dev.ringway.ownership.Ownership;
import dev.ringway.ownership.Sample;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import dev.ringway.scenario.workload.Workload;
import dev.ringway.scheme.Schemes;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ScenariosTest {
    private static final Workload UNIFORM = Workload.uniform(new Sample(200_000, 1));

    @Test
    void deviationFallsWithTheRootOfThePoints() {
        BalanceScenario.Result result = new BalanceScenario(setting(40, 1), placement -> 0).run(0.04, done -> {});
        Map<Integer, BalanceScenario.Row> rows = by(result.rows(), BalanceScenario.Row::value);
        assertThat(rows.get(100).typicalDeviation()).isCloseTo(0.10, within(0.008));
        assertThat(rows.get(1000).typicalDeviation()).isCloseTo(0.031, within(0.003));
        assertThat(rows.get(1000).own().placement().tableBytes()).isBetween(12L * 40_000, 14L * 40_000);
        assertThat(result.advice().orElseThrow().value()).isEqualTo(1000);
    }

    @Test
    void onePointFallsLikeDominoesAndManyPointsOrBoundedLoadsDoNot() {
        Map<String, FailureScenario.Outcome> outcomes = failure(setting(20, 1), 0.7, "3");
        FailureScenario.Outcome onePoint = outcomes.get("ring, 1 point a node");
        assertThat(onePoint.heirs()).isOne();
        assertThat(onePoint.peak()).isCloseTo(1.4, within(1e-6));
        assertThat(onePoint.safeUtilisation()).isCloseTo(0.5, within(1e-6));
        assertThat(onePoint.cascade().get(0)).containsExactly(Node.of("4"));
        assertThat(onePoint.collapses()).isTrue();
        assertThat(outcomes.get("ring (yours)").heirs()).isEqualTo(19);
        assertThat(outcomes.get("ring (yours)").cascade()).isEmpty();
        assertThat(outcomes.get("ring, 1 point, bounded loads").peak()).isCloseTo(0.7 * 1.05 * 20 / 19, within(1e-6));
        assertThat(outcomes.get("modulo").cold()).isCloseTo(0.95, within(0.005));
        assertThat(outcomes.get("modulo").databaseLoad()).isCloseTo(1 + 0.95 * 9, within(0.05));
    }

    @Test
    void theHeirsAreThoseThatARemovalWouldGiveAndTheSafeUtilisationIsTheEdge() {
        Setting setting = setting(8, 1);
        Placement ring = setting.placement();
        Ownership after = Ownership.of(ring.with(ring.topology().without("7")));
        FailureScenario.Outcome own = failure(setting, 0.5, "7").get("ring (yours)");
        for (int node = 0; node < 7; node++) {
            assertThat(own.after().get(node)).isCloseTo(after.share(node) * 8 * 0.5, within(1e-9));
        }
        assertThat(own.cold()).isCloseTo(Ownership.of(ring).share("7"), within(1e-9));
        assertThat(failure(setting, own.safeUtilisation() - 1e-4, "7")
                        .get("ring (yours)")
                        .deaths())
                .isZero();
        assertThat(failure(setting, own.safeUtilisation() + 1e-4, "7")
                        .get("ring (yours)")
                        .deaths())
                .isPositive();
        assertThat(failure(setting(8, 2), 0.5, "7").get("ring (yours)").cold()).isZero();
    }

    // With one point a node, the sets are the n runs of three neighbours, and the chances can be counted by hand.
    @Test
    void chancesAreExactWhereThatIsCheap() {
        ReplicaSets sets = neighbours(10);
        assertThat(sets.count()).isEqualTo(10);
        assertThat(sets.chances(2, 4, 1)).map(Chance::value).containsExactly(0.0, 20 / 45.0, 1 - 10 / 120.0, 1.0);
        assertThat(sets.chances(3, 4, 1).get(2)).isEqualTo(Chance.exactly(10 / 120.0));
        assertThat(sets.chances(3, 4, 1).get(3).value()).isCloseTo(60 / 210.0, within(1e-12));
    }

    @Test
    void aSampledChanceIsSeededAndItsIntervalHoldsTheTruth() {
        // The ways to set 6 of 200 around a circle at least 3 apart are 200 / 188 × C(188, 6).
        double harmless = 200 / 188.0;
        for (int i = 0; i < 6; i++) {
            harmless *= (188.0 - i) / (200 - i);
        }
        Chance chance = neighbours(200).chances(2, 6, 1).get(5);
        assertThat(chance.exact()).isFalse();
        assertThat(1 - harmless).isBetween(chance.low(), chance.high());
        assertThat(chance.high() - chance.low()).isLessThan(0.01);
        assertThat(neighbours(200).chances(2, 6, 1).get(5)).isEqualTo(chance);
    }

    @Test
    void morePointsAreRiskierAndRacksAndThePlannedTableAreSafer() {
        Map<String, AvailabilityScenario.Outcome> outcomes = by(
                new AvailabilityScenario(setting(48, 3), 3).run(done -> {}).outcomes(),
                AvailabilityScenario.Outcome::label);
        Function<String, Double> loss =
                label -> outcomes.get(label).losesAllCopies().get(2).value();
        assertThat(loss.apply("ring, 256 points")).isGreaterThan(8 * loss.apply("ring, 16 points"));
        assertThat(loss.apply("ring, 256 points, racks")).isLessThan(loss.apply("ring, 256 points"));
        assertThat(loss.apply("slots")).isLessThan(loss.apply("ring, 16 points"));
        assertThat(outcomes.get("ring, 256 points").rackLosesQuorum()).isOne();
        assertThat(outcomes.get("slots, racks").rackLosesQuorum()).isZero();
    }

    @Test
    void repeatsInALogAddUpToAHotKey() {
        Workload log = Workload.of(keys ->
                IntStream.range(0, 9000).forEach(i -> keys.accept(i % 3 == 0 ? "hot" : "k" + i, 1)));
        assertThat(new Setting(Placements.ring(Topology.numbered(6)), 1, log, 1).hotKeys())
                .singleElement()
                .isEqualTo(new Setting.HotKey("hot", 1 / 3.0, 2));
        assertThat(Workload.zipf(new Sample(3, 1), 1).keysAbove(0.25).get(0).share())
                .isCloseTo(6 / 11.0, within(1e-12));
    }

    @Test
    void aTransferCountsEveryCopyAndWaitsForTheBusiestNode() {
        Placement ring = Placements.ring(Topology.numbered(4));
        Movement movement = Movement.between(ring, ring.with(Topology.numbered(5)), 3);
        Transfer transfer = Transfer.of(movement, 1000, OptionalDouble.of(10));
        assertThat(transfer.bytes()).isCloseTo(3000 * movement.after().share("4"), within(1e-6));
        assertThat(transfer.seconds()).isCloseTo(transfer.bytes() / 10, within(1e-6));
    }

    // Walking past the dead again for each of their keys, in each of 3,000 rounds, would take minutes.
    @Test
    void aDominoRunsThroughTheLargestCluster() {
        Placement ring = Placements.ring(Topology.numbered(10_000), KeyHash.xxh3(), 1);
        FailureScenario.Outcome domino =
                failure(new Setting(ring, 1, UNIFORM, 1), 0.7, "3").get("ring, 1 point a node");
        assertThat(domino.cascade()).hasSize(3001);
        assertThat(domino.deaths()).isEqualTo(9999);
    }

    @Test
    void theSearchForStandInsAgreesWithAPlainWalk() {
        SplittableRandom random = new SplittableRandom(1);
        for (String name : List.of("ring", "maglev", "rendezvous", "slots", "haproxy", "twemproxy")) {
            Placement placement = Schemes.place(Scheme.of(name), Topology.numbered(30));
            BitSet dead = new BitSet();
            random.ints(60, 1, 30).forEach(dead::set);
            StandInSearch search = new StandInSearch(placement, dead);
            for (long position :
                    random.longs(20_000).map(x -> ~x).sorted().map(x -> ~x).toArray()) {
                int[] first = new int[1];
                placement.offerCandidates(position, node -> {
                    first[0] = node;
                    return !dead.get(node);
                });
                assertThat(search.firstLiveAt(position)).isEqualTo(first[0]);
            }
        }
    }

    @Test
    void aComparisonsProgressOnlyRises() {
        Placement ring = Placements.ring(Topology.numbered(4));
        List<Double> told = new ArrayList<>();
        new Comparison(ring, ring.with(Topology.numbered(5)), 1).measure(new Sample(10_000, 1).withProgress(told::add));
        assertThat(told).hasSizeGreaterThan(10).isSorted().allMatch(done -> done >= 0 && done < 1);
    }

    @Test
    void aSurvivorWithoutPointsTakesNoLoad() {
        Placement lopsided = Schemes.place(
                Scheme.of("twemproxy"), Topology.named("big", "tiny").withWeight("big", 1000));
        assertThatThrownBy(() -> failure(new Setting(lopsided, 1, UNIFORM, 1), 0.7, "big"))
                .hasMessage("no node would be left to take the load");
    }

    private static ReplicaSets neighbours(int nodes) {
        Placement ring = Placements.ring(Topology.numbered(nodes), KeyHash.xxh3(), 1);
        return new ReplicaSets(ring, 3, UNIFORM.on(ring));
    }

    private static Setting setting(int nodes, int replicas) {
        return new Setting(Placements.ring(Topology.numbered(nodes)), replicas, UNIFORM, 1);
    }

    private static Map<String, FailureScenario.Outcome> failure(Setting setting, double utilisation, String node) {
        FailureScenario scenario = new FailureScenario(setting, new FailureScenario.Conditions(utilisation, 0.05, 0.9));
        return by(scenario.run(List.of(node), done -> {}).outcomes(), FailureScenario.Outcome::label);
    }

    private static <K, T> Map<K, T> by(List<T> items, Function<T, K> key) {
        return items.stream().collect(Collectors.toMap(key, item -> item));
    }
}
