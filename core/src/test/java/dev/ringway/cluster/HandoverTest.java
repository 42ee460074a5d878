package dev.ringway.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Topology;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class HandoverTest {
    private static final Placement BEFORE = Placements.ring(Topology.named("a", "b"));
    private static final Placement AFTER = Placements.ring(Topology.named("b", "c"));
    private static final ClusterMap FIRST = ClusterMap.first("id", BEFORE);

    @Test
    void aCacheOneStepBehindStillWritesOrDeletesWhereTheOthersRead() {
        long[] positions = new Random(1).longs(300).toArray();
        for (int abortAt = 2; abortAt <= 10; abortAt++) {
            List<ClusterMap> maps = new ArrayList<>(List.of(FIRST));
            ClusterMap map = FIRST.begin(AFTER, Duration.ofSeconds(3), Instant.EPOCH);
            for (;
                    map.handover().isPresent();
                    map = map.epoch() == abortAt ? map.abort(Instant.EPOCH) : map.advance(Instant.EPOCH)) {
                maps.add(map);
            }
            maps.add(map);
            assertThat(map.placement()).isSameAs(abortAt <= 9 ? BEFORE : AFTER);
            for (int i = 1; i < maps.size(); i++) {
                // An abort waits for nobody, so it can meet the epoch before the last too.
                for (ClusterMap behind : maps.subList(maps.get(i).epoch() == abortAt + 1 ? i - 2 : i - 1, i)) {
                    for (long position : positions) {
                        assertThat(touched(behind, position))
                                .contains(touched(maps.get(i), position).get(0));
                        assertThat(touched(maps.get(i), position))
                                .contains(touched(behind, position).get(0));
                    }
                }
            }
        }
    }

    private static List<Node> touched(ClusterMap map, long position) {
        List<Node> nodes = new ArrayList<>(List.of(map.servingAt(position).ownerAt(position)));
        map.handover().flatMap(open -> open.counterpartAt(position)).ifPresent(nodes::add);
        return nodes;
    }

    @Test
    void portionsCoverTheCircleAndTakeTheTimeAskedFor() {
        Instant now = Instant.EPOCH;
        long next = 0;
        for (ClusterMap map = FIRST.begin(AFTER, Duration.ofMinutes(10), now);
                map.handover().isPresent();
                map = map.advance(now)) {
            Handover open = map.handover().get();
            if (open.step() == Handover.Step.PREPARE) {
                assertThat(open.due()).isEqualTo(now);
                assertThat(open.range().first()).isEqualTo(next);
                next = open.range().last() + 1;
            } else {
                assertThat(new ClusterState(map, List.of()).mayAdvance(now)).isEqualTo(open.isLastStep());
            }
            now = open.due();
        }
        assertThat(next).isZero();
        assertThat(now).isEqualTo(Instant.EPOCH.plusSeconds(600));
    }

    @Test
    void oneChangeRunsAtATime() {
        ClusterMap begun = FIRST.begin(AFTER, Duration.ZERO, Instant.EPOCH);
        assertThatThrownBy(() -> begun.next(BEFORE)).hasMessageContaining("under way");
        assertThatThrownBy(() -> begun.abort(Instant.EPOCH).abort(Instant.EPOCH))
                .hasMessageContaining("already");
    }
}
