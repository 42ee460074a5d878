package dev.ringway.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.ownership.Movement;
import dev.ringway.ownership.Ownership;
import dev.ringway.placement.Node;
import dev.ringway.placement.Racks;
import dev.ringway.placement.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded series of changes. {@code -Dchurn.seed} picks others. */
class ChurnTest {
    private static final long SEED = Long.getLong("churn.seed", 1);

    @ParameterizedTest
    @CsvSource({"0, 1", "3, 1", "2, 1", "5, 4"})
    void aClusterThatGrowsAndThenChurnsKeepsFewReplicaSetsAndRuns(int racks, int mostWeight) {
        Fleet fleet = new Fleet(SEED, racks, mostWeight);
        SlotTable table = Planner.table(fleet.nodes(3), 3);
        while (table.topology().size() < 96) {
            table = Audit.step(table, table.topology().with(fleet.node()));
        }
        assertThat(Audit.replicaSets(table)).isLessThanOrEqualTo(750);
        for (int change = 0; change < 100; change++) {
            table = Audit.step(table, fleet.change(table.topology(), 94));
        }
        assertThat(Audit.replicaSets(table)).isLessThan(1000);
        assertThat(Audit.ownerRuns(table)).isLessThan(2000);
        assertThat(Ownership.of(table).balanceWithinRacks().minOverMean()).isGreaterThan(0.94);
    }

    @ParameterizedTest
    @CsvSource({"3, 0, 1", "9, 3, 1", "12, 0, 4", "19, 0, 1", "30, 3, 4", "196, 0, 4", "196, 3, 1", "196, 8, 1"})
    void eachChangeMovesLittleMoreThanItMust(int size, int racks, int mostWeight) {
        Fleet fleet = new Fleet(SEED, racks, mostWeight);
        SlotTable table = Planner.table(fleet.nodes(size), 3);
        for (int change = 0; change < 50; change++) {
            Movement movement =
                    Planner.plan(table, fleet.change(table.topology(), size)).movement();
            assertThat(movement.moved()).isLessThanOrEqualTo(1.1 * movement.minimum());
            Audit.assertBalanced(movement.after());
            table = (SlotTable) movement.after().placement();
        }
    }

    @ParameterizedTest
    @CsvSource({"3, 2, 1", "3, 4, 1", "3, 5, 4", "2, 3, 4", "1, 0, 4", "5, 3, 2"})
    void whereRacksForceDetoursNoPlanCouldMoveMuchLess(int replicas, int racks, int mostWeight) {
        Fleet fleet = new Fleet(SEED, racks, mostWeight);
        SlotTable table = Planner.table(fleet.nodes(9), replicas);
        for (int change = 0; change < 60; change++) {
            table = Audit.step(table, fleet.change(table.topology(), 8));
        }
    }

    @ParameterizedTest
    @CsvSource({"3, 200", "200, 3", "48, 96", "90, 96", "150, 100"})
    void manyNodesMayJoinOrLeaveAtOnce(int from, int to) {
        for (int racks : new int[] {0, 3}) {
            List<Node> nodes = new Fleet(SEED, racks, 1).nodes(200).nodes();
            SlotTable table = Planner.table(Topology.of(nodes.subList(0, from)), 3);
            assertThat(Audit.replicaSets(Audit.step(table, Topology.of(nodes.subList(0, to)))))
                    .isLessThanOrEqualTo(Math.round(7.8 * to));
        }
    }

    @ParameterizedTest
    @CsvSource({"1", "2", "3", "4", "7", "16"})
    void anyTopologyMayFollowAnyOther(int replicas) {
        Random random = new Random(SEED);
        SlotTable table = Planner.table(wild(random, replicas), replicas);
        for (int change = 0; change < 25; change++) {
            Topology next = wild(random, replicas);
            table = Planner.plan(table, next, random.nextInt(5) == 0 ? 1 + random.nextInt(replicas) : replicas)
                    .after();
            assertApart(table);
            for (int node : next.active()) {
                assertThat(table.slotsHeldBy(next.node(node).name())).isNotEmpty();
            }
        }
    }

    // The same few names come and go, change rack, and have weights that are 0, tiny or huge.
    private static Topology wild(Random random, int least) {
        double[] weights = {0, 1e-6, 0.01, 1, 1, 1, 2.5, 100, 1e9};
        int racks = 1 + random.nextInt(6);
        List<Node> nodes = new ArrayList<>();
        for (int i = random.nextInt(5);
                nodes.stream().filter(Node::isActive).count() < least || random.nextInt(12) > 0;
                i++) {
            nodes.add(Node.of("n" + i)
                    .withRack(random.nextInt(10) == 0 ? "" : "r" + random.nextInt(racks))
                    .withWeight(weights[random.nextInt(weights.length)]));
        }
        return Topology.of(nodes);
    }

    private static void assertApart(SlotTable table) {
        Racks racks = table.topology().racks();
        int level = racks.level(table.defaultReplicas());
        for (SlotTable.Run run : table.runs()) {
            int[] held = new int[racks.count()];
            run.replicas().forEach(node -> held[racks.of(table.topology().indexOf(node.name()))]++);
            assertThat(run.replicas()).doesNotHaveDuplicates();
            assertThat(IntStream.range(0, held.length))
                    .allMatch(rack -> held[rack] >= Math.min(level, racks.size(rack)) && held[rack] <= level + 1);
        }
    }
}
