package dev.ringway.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.hash.KeyHash;
import dev.ringway.placement.internal.EqualRanges;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TopologyTest {
    @ParameterizedTest
    @ValueSource(doubles = {-1, Double.NaN, Double.POSITIVE_INFINITY, 1e-9, 1e10})
    void aWeightOutOfRangeIsRefused(double weight) {
        assertThatThrownBy(() -> Node.of("a").withWeight(weight)).hasMessageContaining("the weight of a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "a\tb", "a\u001b[2J", "\ud800"})
    void aNameThatIsNotPlainTextIsRefused(String name) {
        assertThatThrownBy(() -> Node.of(name)).isInstanceOf(PlacementException.class);
    }

    @Test
    void eachRefusalSaysWhy() {
        assertThatThrownBy(() -> Topology.named("a", "a")).hasMessage("two nodes are named a");
        assertThatThrownBy(Topology::named).hasMessage("there are no nodes");
        assertThatThrownBy(() -> Topology.named("a").withWeight("a", 0)).hasMessageContaining("no node has a weight");
        assertThatThrownBy(() -> Topology.named("a").without("b")).hasMessage("there is no node named b");
        assertThatThrownBy(() -> Topology.of(Topology.numbered(10_001).nodes())).hasMessageContaining("10000");
        assertThatThrownBy(() -> Placements.ring(Topology.numbered(10_001))).hasMessageContaining("10000");
        assertThatThrownBy(() -> Placements.maglev(Topology.named("a"), KeyHash.xxh3(), 100))
                .hasMessageContaining("prime");
    }

    @Test
    void namesSortByTheirUtf8BytesAndNotAsJavaStringsDo() {
        assertThat(Topology.named("🚀", "\uff21", "b").activeByName()).containsExactly(2, 1, 0);
    }

    @Test
    void equalRangesMeetWithoutAGap() {
        for (int count : new int[] {1, 3, 16_384, 65_537}) {
            EqualRanges ranges = new EqualRanges(count);
            for (int range = 0; range < count; range++) {
                assertThat(ranges.at(ranges.end(range))).isEqualTo(range);
                assertThat(ranges.at(ranges.end(range) + 1)).isEqualTo((range + 1) % count);
            }
        }
    }
}
