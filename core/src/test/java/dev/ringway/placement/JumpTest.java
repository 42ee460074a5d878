package dev.ringway.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.dynatrace.hash4j.consistent.ConsistentBucketHasher;
import com.dynatrace.hash4j.consistent.ConsistentHashing;
import com.dynatrace.hash4j.random.PseudoRandomGeneratorProvider;
import dev.ringway.hash.KeyHash;
import dev.ringway.ownership.Ownership;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class JumpTest {
    private final JumpPlacement five = Placements.jump(Topology.named("a", "b", "c", "d", "e"));

    @Test
    void bucketsEqualHash4js() {
        ConsistentBucketHasher reference =
                ConsistentHashing.jumpBackHash(PseudoRandomGeneratorProvider.splitMix64_V1());
        SplittableRandom random = new SplittableRandom(1);
        for (int buckets = 1; buckets <= Topology.MAX_NODES; buckets++) {
            for (int i = 0; i < (buckets < 100 ? 2000 : 30); i++) {
                long position = random.nextLong();
                assertThat(JumpBack.bucket(position, buckets)).isEqualTo(reference.getBucket(position, buckets));
            }
        }
    }

    @Test
    void aNodeInTheMiddleLeavesAVacancyThatTheNextOneFills() {
        JumpPlacement four = five.with(five.topology().without("b"));
        assertThat(four.buckets()).containsExactly("a", "", "c", "d", "e");
        assertThat(four.dependsOnHistory()).isTrue();
        assertThat(Ownership.of(four).balance().maxOverMean()).isLessThan(1.01);
        assertThat(four.with(four.topology().with(Node.of("f"))).buckets()).containsExactly("a", "f", "c", "d", "e");
    }

    @Test
    void aReplacementTakesTheBucketOfTheNodeThatItReplaces() {
        JumpPlacement four = five.with(five.topology().without("b"));
        assertThat(four.with(Topology.named("a", "c", "x", "e")).buckets()).containsExactly("a", "", "c", "x", "e");
    }

    @Test
    void changesAtTheEndLeaveNoHistory() {
        assertThat(five.with(Topology.named("a", "b", "c")).dependsOnHistory()).isFalse();
        assertThat(five.with(five.topology().with(Node.of("f"))).dependsOnHistory())
                .isFalse();
    }

    @Test
    void bucketsThatDoNotMatchTheNodesAreRefused() {
        for (List<String> buckets : List.of(List.of("a"), List.of("a", "a", "b"), List.of("a", "b", "x"))) {
            assertThatThrownBy(() -> new JumpPlacement(Topology.named("a", "b"), KeyHash.xxh3(), buckets))
                    .hasMessageContaining("each node");
        }
    }
}
