package dev.ringway.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ringway.ownership.Movement;
import dev.ringway.ownership.Ownership;
import dev.ringway.ownership.Sample;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Each guarantee, over every algorithm that claims it. */
class GuaranteesTest {
    static final List<String> ALL = Placements.NAMES;
    static final List<String> WEIGHTED = List.of("ring", "rendezvous", "maglev");
    static final List<String> UNWEIGHTED = List.of("jump", "multi-probe", "modulo");
    static final List<String> MINIMAL = List.of("ring", "rendezvous", "jump", "multi-probe");
    private static final Sample FEW = new Sample(5000, 1);
    private static final Sample MANY = new Sample(200_000, 1);

    @Provide
    Arbitrary<String> all() {
        return Arbitraries.of(ALL);
    }

    @Provide
    Arbitrary<String> minimal() {
        return Arbitraries.of(MINIMAL);
    }

    @Provide
    Arbitrary<String> orderless() {
        return Arbitraries.of("ring", "rendezvous", "maglev", "multi-probe");
    }

    @Property(tries = 60, seed = "1")
    void anySeriesOfChangesMovesKeysOnlyToOrFromTheNodeThatChanged(
            @ForAll("minimal") String algorithm, @ForAll long seed) {
        Random random = new Random(seed);
        Placement placement = place(algorithm, randomNodes(algorithm, random));
        for (int step = 0; step < 12; step++) {
            Topology nodes = placement.topology();
            Node changed = nodes.node(random.nextInt(nodes.size()));
            int kind = nodes.size() == 1 ? 0 : random.nextInt(WEIGHTED.contains(algorithm) ? 3 : 2);
            double weight = 0.5 + random.nextInt(6);
            Topology next = switch (kind) {
                case 0 -> nodes.with(Node.of("new-" + step));
                case 1 -> nodes.without(changed.name());
                default -> nodes.withWeight(changed.name(), weight);
            };
            String name = kind == 0 ? "new-" + step : changed.name();
            boolean gains = kind == 0 || (kind == 2 && weight > changed.weight());
            Placement after = placement.with(next);
            assertThat(Movement.between(placement, after, 1, FEW).flows())
                    .allMatch(flow -> (gains ? flow.to() : flow.from()).name().equals(name));
            placement = after;
        }
    }

    @ParameterizedTest
    @FieldSource("MINIMAL")
    void aNewNodeTakesAboutItsShareFromAllTheOthers(String algorithm) {
        Placement before = place(algorithm, Topology.numbered(9));
        Movement movement = Movement.between(before, before.with(Topology.numbered(10)), 1, MANY);
        assertThat(movement.moved()).isCloseTo(0.1, within(0.025));
        assertThat(movement.minimum()).isCloseTo(0.1, within(1e-9));
        assertThat(movement.flows()).hasSize(9);
    }

    @Test
    void maglevMovesLittleMoreThanItMust() {
        Movement movement =
                Movement.between(Placements.maglev(Topology.numbered(9)), Placements.maglev(Topology.numbered(10)));
        assertThat(movement.moved()).isBetween(0.1, 0.105);
    }

    @Test
    void moduloMovesNearlyEverything() {
        for (int count : new int[] {4, 9}) {
            Placement before = Placements.modulo(Topology.numbered(count));
            assertThat(Movement.between(before, before.with(Topology.numbered(count + 1)))
                            .moved())
                    .isCloseTo(count / (count + 1.0), within(0.002));
            new Random(1)
                    .longs(1000)
                    .forEach(position -> assertThat(before.ownerIndexAt(position))
                            .isEqualTo(Long.remainderUnsigned(position, count)));
        }
    }

    @Property(tries = 40, seed = "1")
    void neitherOrderNorAddressesMatter(@ForAll("orderless") String algorithm, @ForAll long seed) {
        Random random = new Random(seed);
        Topology nodes = randomNodes(algorithm, random);
        List<Node> others = new ArrayList<>(nodes.nodes());
        others.replaceAll(node -> node.withAddress("10.0.0." + random.nextInt(256)));
        Collections.shuffle(others, random);
        int replicas = Math.min(2, nodes.size());
        assertThat(Movement.between(place(algorithm, nodes), place(algorithm, Topology.of(others)), replicas, FEW)
                        .flows())
                .isEmpty();
    }

    @Property(tries = 120, seed = "1")
    void eachReplicaIsTheFirstCandidateFromARackThatHoldsFewest(@ForAll("all") String algorithm, @ForAll long seed) {
        Random random = new Random(seed);
        Placement placement = place(algorithm, randomNodes(algorithm, random));
        Topology nodes = placement.topology();
        for (int key = 0; key < 30; key++) {
            Set<Node> left = new LinkedHashSet<>();
            assertThat(placement.offerCandidates(placement.keyHash().hash(key), node -> {
                        left.add(nodes.node(node));
                        return left.size() == nodes.size();
                    }))
                    .isTrue();
            List<Node> expected = new ArrayList<>();
            while (!left.isEmpty()) {
                Node next = Collections.min(left, Comparator.comparingLong(node -> inSameRack(node, expected)));
                left.remove(next);
                expected.add(next);
            }
            assertThat(expected.get(0)).isEqualTo(placement.owner(key));
            for (int count : new int[] {Math.min(3, nodes.size()), nodes.size() / 2 + 1, nodes.size()}) {
                assertThat(placement.replicas(key, count)).isEqualTo(expected.subList(0, count));
            }
        }
    }

    private static long inSameRack(Node node, List<Node> others) {
        return others.stream()
                .filter(other -> !node.rack().isEmpty() && other.rack().equals(node.rack()))
                .count();
    }

    @ParameterizedTest
    @FieldSource("WEIGHTED")
    void sharesFollowWeights(String algorithm) {
        Topology machines = Topology.of(
                Node.of("a").withWeight(8),
                Node.of("b").withWeight(8),
                Node.of("c").withWeight(16),
                Node.of("d").withWeight(32));
        Ownership ownership = Ownership.of(place(algorithm, machines), 1, MANY);
        assertThat(IntStream.range(0, 4).mapToDouble(ownership::share).toArray())
                .containsExactly(new double[] {0.125, 0.125, 0.25, 0.5}, within(0.007));
    }

    @ParameterizedTest
    @FieldSource("WEIGHTED")
    void aLightNodeBesideHeavyOnesStillOwnsSomething(String algorithm) {
        Topology nodes =
                Topology.of(Node.of("heavy").withWeight(100), Node.of("light").withWeight(0.001));
        assertThat(Ownership.of(place(algorithm, nodes)).share("light")).isPositive();
    }

    @ParameterizedTest
    @FieldSource("UNWEIGHTED")
    void weightsThatCannotBeHonouredAreRefused(String algorithm) {
        assertThatThrownBy(() -> place(algorithm, Topology.named("a", "b").withWeight("b", 2)))
                .hasMessageContaining(algorithm + " cannot honour weights");
    }

    @ParameterizedTest
    @FieldSource("ALL")
    void aNodeWithoutWeightHoldsNothingAndTooManyReplicasAreRefused(String algorithm) {
        Placement placement = place(algorithm, Topology.named("a", "b", "c").withWeight("b", 0));
        assertThat(Ownership.of(placement, 2, FEW).share("b")).isZero();
        assertThatThrownBy(() -> placement.replicas("k", 3)).hasMessageContaining("3 replicas need 3 nodes", "only 2");
        assertThatThrownBy(() -> placement.replicas("k", 0)).hasMessageContaining("at least 1");
        assertThat(placement.offerCandidates(1, node -> false)).isFalse();
    }

    @ParameterizedTest
    @FieldSource("ALL")
    void theSchemeRebuildsThePlacementAndRefusesWhatItLacks(String algorithm) {
        Topology nodes = Topology.numbered(7);
        Scheme scheme = Scheme.of(algorithm).with("hash", "fnv1a").with("hash_tag", "{}");
        Placement placement = Placements.of(scheme, nodes);
        assertThat(Movement.between(placement, Placements.of(placement.scheme(), nodes), 1, FEW)
                        .moved())
                .isZero();
        assertThat(placement.scheme().options()).containsAllEntriesOf(scheme.options());
        assertThatThrownBy(() -> Placements.of(scheme.with("ponts", 1), nodes)).hasMessageContaining("'ponts'");
        if (!algorithm.equals("ring")) {
            assertThatThrownBy(() -> place(algorithm, Topology.of(Node.of("a").withTokens(1))))
                    .hasMessageContaining("cannot honour tokens");
        }
    }

    @ParameterizedTest
    @FieldSource("ALL")
    void threadsAndBatchesGetTheSameAnswers(String algorithm) {
        Placement placement = place(algorithm, Topology.numbered(37));
        List<String> keys = IntStream.range(0, 20_000).mapToObj(i -> "key:" + i).toList();
        assertThat(keys.parallelStream()
                        .map(key -> placement.replicas(key, 3).get(0))
                        .toList())
                .isEqualTo(placement.owners(keys))
                .isEqualTo(keys.parallelStream().map(placement::owner).toList());
    }

    @ParameterizedTest
    @FieldSource("ALL")
    void aLookupAllocatesNothing(String algorithm) {
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        Placement placement = place(algorithm, Topology.numbered(100));
        byte[] bytes = new byte[40];
        long allocated = 0;
        for (int round = 0; round < 2; round++) { // The first round links the code.
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 20_000; i++) {
                placement.owner("session:0123456789");
                placement.owner(bytes);
                placement.owner(i);
            }
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }
        assertThat(allocated).isLessThan(20_000);
    }

    private static Placement place(String algorithm, Topology nodes) {
        Scheme scheme = Scheme.of(algorithm);
        return Placements.of(
                algorithm.equals("maglev") && nodes.size() > 4 ? scheme.with("table_size", 1009) : scheme, nodes);
    }

    private static Topology randomNodes(String algorithm, Random random) {
        int racks = random.nextInt(5);
        boolean weighted = WEIGHTED.contains(algorithm) && random.nextBoolean();
        return Topology.of(IntStream.range(0, 1 + random.nextInt(20))
                .mapToObj(i -> Node.of("nö" + random.nextInt(1000) + "-" + i)
                        .withWeight(weighted ? 0.25 * (1 + random.nextInt(12)) : 1)
                        .withRack(racks == 0 || random.nextInt(10) == 0 ? "" : "r" + random.nextInt(racks)))
                .toList());
    }
}
