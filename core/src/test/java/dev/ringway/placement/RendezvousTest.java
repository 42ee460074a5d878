package dev.ringway.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ringway.hash.KeyHash;
import dev.ringway.ownership.Movement;
import dev.ringway.ownership.Ownership;
import dev.ringway.ownership.Sample;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RendezvousTest {
    @ParameterizedTest
    @CsvSource({"2,1", "2,1000", "40,3", "9,4", "70,1", "70,1000", "300,1000000000"})
    void theShortcutsAgreeWithTheDefinition(int count, int weights) {
        SplittableRandom random = new SplittableRandom(count);
        List<Node> nodes = IntStream.range(0, count)
                .mapToObj(i -> Node.of("n" + i).withWeight(1 + random.nextInt(weights)))
                .toList();
        Placement placement = Placements.rendezvous(Topology.of(nodes));
        random.longs(count > 100 ? 100 : 1000).forEach(position -> {
            List<Node> byCost = nodes.stream().sorted(byCost(position)).toList();
            assertThat(placement.ownerAt(position)).isEqualTo(byCost.get(0));
            assertThat(placement.replicasAt(position, count)).isEqualTo(byCost);
        });
    }

    // One multiplication a node is a cheap mix. Any link between two nodes' draws would show here.
    @Test
    void sharesAndHeirsDeviateNoMoreThanSamplingDoes() {
        Placement placement = Placements.rendezvous(Topology.numbered(200));
        assertThat(Ownership.of(placement).balance().stddevOverMean()).isCloseTo(Math.sqrt(199 / 1e6), within(0.003));
        Placement few = Placements.rendezvous(Topology.numbered(11));
        assertThat(Movement.between(few, few.with(few.topology().without("3")), 1, Sample.DEFAULT)
                        .flows())
                .hasSize(10)
                .allSatisfy(flow -> assertThat(flow.share()).isCloseTo(1 / 110.0, within(0.0004)));
    }

    // Weights are chosen so that, for one position, all costs agree to the last digit or two.
    @Test
    void nearTiesAreSettledByThePortableLogarithm() {
        new SplittableRandom(1).longs(300).forEach(position -> {
            List<Node> nodes = Topology.numbered(20).nodes().stream()
                    .map(node -> node.withWeight(1e5 * cost(position, node)))
                    .toList();
            List<Node> expected = nodes.stream().sorted(byCost(position)).toList();
            Placement placement = Placements.rendezvous(Topology.of(nodes));
            assertThat(placement.ownerAt(position)).isEqualTo(expected.get(0));
            assertThat(placement.replicasAt(position, 20)).isEqualTo(expected);
        });
    }

    private static Comparator<Node> byCost(long position) {
        return Comparator.<Node>comparingDouble(node -> cost(position, node))
                .thenComparingDouble(node -> draw(position, node));
    }

    private static double cost(long position, Node node) {
        return -StrictMath.log1p(-draw(position, node)) / node.weight();
    }

    private static double draw(long position, Node node) {
        long seed = KeyHash.xxh3().hash(node.name()) | 1;
        return (double) (((position ^ seed) * seed) >>> 16) / 0x1p48;
    }
}
