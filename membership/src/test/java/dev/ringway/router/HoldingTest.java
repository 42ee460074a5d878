package dev.ringway.router;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.ownership.Range;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import dev.ringway.scheme.Schemes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Walks random changes, portions and aborts, and checks every two epochs that can be held at once. */
class HoldingTest {
    private static final List<String> NAMES = List.of("a", "b", "c", "d", "e");

    @ParameterizedTest
    @ValueSource(strings = {"ring", "slots", "jump", "modulo"})
    void noKeyIsHeldByTwoWorkersThatAreOneStepApart(String algorithm) {
        Random random = new Random(1);
        ClusterMap map = ClusterMap.first("id", Schemes.place(Scheme.of(algorithm), Topology.named("a", "b", "c")));
        // The maps that some worker may still be acting on.
        List<ClusterMap> about = new ArrayList<>(List.of(map));
        for (int step = 0; step < 120; step++) {
            ClusterMap earlier = map;
            if (map.handover().isEmpty()) {
                map = map.begin(edit(map.placement(), random), Duration.ofSeconds(random.nextInt(3)), Instant.EPOCH);
            } else if (!map.handover().get().aborted() && random.nextInt(5) == 0) {
                map = map.abort(Instant.EPOCH);
            } else {
                about = new ArrayList<>(List.of(map)); // Only an advance waits for everyone.
                map = map.advance(Instant.EPOCH);
            }
            about.add(map);
            for (long position : random.longs(200).toArray()) {
                List<ClusterMap> all = about;
                assertThat(NAMES.stream()
                                .filter(name -> all.stream()
                                        .anyMatch(one -> Holding.of(one, name).contains(position))))
                        .as("step %d", step)
                        .hasSizeBetween(map.handover().isEmpty() ? 1 : 0, 1);
            }
            String name = NAMES.get(random.nextInt(NAMES.size()));
            assertRangesAreExact(new Keys(Holding.of(map, name), Holding.of(earlier, name)), random);
            assertRangesAreExact(new Keys(Holding.of(earlier, name), Holding.of(map, name)), random);
        }
    }

    private static Placement edit(Placement placement, Random random) {
        Topology nodes = placement.topology();
        String name = NAMES.get(1 + random.nextInt(NAMES.size() - 1));
        return placement.with(nodes.contains(name) ? nodes.without(name) : nodes.with(Node.of(name)));
    }

    private static void assertRangesAreExact(Keys keys, Random random) {
        keys.ranges().ifPresent(ranges -> {
            LongStream edges = ranges.stream()
                    .flatMapToLong(
                            range -> LongStream.of(range.first() - 1, range.first(), range.last(), range.last() + 1));
            LongStream.concat(edges, random.longs(300)).forEach(position -> {
                long containing = ranges.stream()
                        .filter((Range range) -> range.contains(position))
                        .count();
                assertThat(containing).isEqualTo(keys.containsAt(position) ? 1 : 0);
            });
        });
    }
}
