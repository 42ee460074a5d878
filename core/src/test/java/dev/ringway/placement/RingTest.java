package dev.ringway.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ringway.hash.KeyHash;
import dev.ringway.ownership.Movement;
import dev.ringway.ownership.Ownership;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RingTest {
    @Test
    void aPositionGoesToTheNextPointClockwise() {
        Placement ring = Placements.ring(Topology.of(
                Node.of("X").withTokens(90),
                Node.of("Y").withTokens(210),
                Node.of("Z").withTokens(320)));
        Map.of(45L, "X", 100L, "Y", 340L, "X", 90L, "X", 91L, "Y", 320L, "Z", 0L, "X", -1L, "X")
                .forEach((position, name) ->
                        assertThat(ring.ownerAt(position).name()).isEqualTo(name));
        assertThat(ring.replicasAt(300, 3)).map(Node::name).containsExactly("Z", "X", "Y");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 20, 50})
    void agreesWithATreeMapHoweverThePointsCluster(int emptyBits) {
        SplittableRandom random = new SplittableRandom(emptyBits);
        TreeMap<Long, String> expected = new TreeMap<>(Long::compareUnsigned);
        List<Node> nodes = new ArrayList<>();
        for (char name = 'a'; name <= 'z'; name++) {
            long[] tokens = random.longs(100).map(token -> token >> emptyBits).toArray();
            for (long token : tokens) {
                expected.putIfAbsent(token, String.valueOf(name));
            }
            nodes.add(0, Node.of(String.valueOf(name)).withTokens(tokens));
        }
        Placement ring = Placements.ring(Topology.of(nodes));
        for (long token : expected.keySet()) {
            for (long position : new long[] {token - 1, token, token + 1, random.nextLong(), -1, Long.MAX_VALUE}) {
                Map.Entry<Long, String> point = expected.ceilingEntry(position);
                assertThat(ring.ownerAt(position).name())
                        .isEqualTo((point == null ? expected.firstEntry() : point).getValue());
            }
        }
    }

    @Test
    void pointsAreTheHashesOfNumberedLabels() {
        long[] tokens = IntStream.range(0, 1280)
                .mapToLong(i -> KeyHash.xxh3().hash("{9}#9#" + i))
                .toArray();
        Node node = Node.of("{9}#9").withWeight(5);
        Placement hashed =
                Placements.ring(Topology.of(node, Node.of("b")), KeyHash.xxh3().withHashTags());
        Placement literal = hashed.with(Topology.of(node.withTokens(tokens), Node.of("b")));
        assertThat(Movement.between(hashed, literal).moved()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"xxh3", "murmur3", "fnv1a"})
    void everyHashBalancesAsTheoryPredicts(String hash) {
        Placement ring = Placements.ring(Topology.numbered(500), KeyHash.named(hash));
        assertThat(Ownership.of(ring).balance().stddevOverMean()).isCloseTo(1 / 16.0, within(0.008));
    }

    @Test
    void collidingPointsGoToTheFirstNameAndSurviveEachOthersRemoval() {
        Node a = Node.of("a").withTokens(100);
        Node b = Node.of("b").withTokens(100);
        Node c = Node.of("c").withTokens(200);
        assertThat(Placements.ring(Topology.of(b, a, c)).ownerAt(50)).isEqualTo(a);
        assertThat(Placements.ring(Topology.of(a, b, c)).ownerAt(50)).isEqualTo(a);
        assertThat(Placements.ring(Topology.of(a, b, c).without("a")).ownerAt(50))
                .isEqualTo(b);
        assertThat(Placements.ring(Topology.of(b, a, c)).warnings())
                .singleElement()
                .asString()
                .contains("a and b");
    }

    @Test
    void labelsOfSimilarNamesNeverCoincide() {
        Ranges points = Placements.ring(Topology.named("node1", "node11", "node1#1", "node1#", "node"))
                .ranges()
                .orElseThrow();
        assertThat(IntStream.range(0, points.count()).mapToLong(points::end).distinct())
                .hasSize(5 * 256);
    }

    @Test
    void tooManyPointsAreRefusedBeforeAnyIsMade() {
        assertThatThrownBy(() -> Placements.ring(Topology.of(Node.of("a").withWeight(1e9)), KeyHash.xxh3(), 1 << 30))
                .hasMessageContaining("the limit is 50000000");
    }
}
