package dev.ringway.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ringway.ownership.Ownership;
import dev.ringway.placement.Node;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannerTest {
    @ParameterizedTest
    @CsvSource({"3, 0, 1", "4, 3, 1", "7, 2, 4", "96, 0, 1", "96, 3, 1", "96, 5, 4", "199, 0, 4", "200, 3, 1"})
    void aNewTableIsEvenAndHasOneRunForEachOwner(int size, int racks, int mostWeight) {
        SlotTable table = Planner.table(new Fleet(1, racks, mostWeight).nodes(size), 3);
        Audit.assertBalanced(Ownership.of(table));
        assertThat(Ownership.of(table).balanceWithinRacks().minOverMean()).isGreaterThan(0.99);
        assertThat(Audit.replicaSets(table)).isLessThanOrEqualTo(Math.max(128, 6 * size));
        assertThat(Audit.ownerRuns(table)).isEqualTo(size);
        assertThat(table.warnings()).isEmpty();
    }

    @Test
    void theOrderOfTheNodesDecidesNothing() {
        Fleet fleet = new Fleet(1, 4, 3);
        SlotTable table = Planner.table(fleet.nodes(30), 3);
        SlotTable other = Planner.table(shuffled(table.topology()), 3);
        for (int change = 0; change < 20; change++) {
            assertThat(other.runs()).isEqualTo(table.runs());
            table = table.with(fleet.change(table.topology(), 30));
            other = other.with(shuffled(table.topology()));
        }
    }

    private static Topology shuffled(Topology nodes) {
        List<Node> list = new ArrayList<>(nodes.nodes());
        Collections.shuffle(list, new Random(1));
        return Topology.of(list);
    }

    // A better planner may change this number. Another JVM, or another run, may not.
    @Test
    void plansAreTheSameOnEveryJvm() {
        Fleet fleet = new Fleet(1, 4, 3);
        SlotTable table = Planner.table(fleet.nodes(16), 3);
        for (int change = 0; change < 30; change++) {
            table = table.with(fleet.change(table.topology(), 24));
        }
        assertThat(table.runs().stream()
                        .map(run -> run.slots() + " " + run.replicas())
                        .toList()
                        .hashCode())
                .isEqualTo(-408_870_546);
    }

    @ParameterizedTest
    @CsvSource({"5, 0", "12, 3", "60, 5"})
    void aReplacementInheritsTheSlotsAndRanksAndNothingElseMoves(int size, int racks) {
        Fleet fleet = new Fleet(2, racks, 3);
        SlotTable table = Planner.table(fleet.nodes(size), 3);
        for (int change = 0; change < 20; change++) {
            table = table.with(fleet.change(table.topology(), size));
        }
        Node old = table.topology().node(1);
        Node heir = Node.of("heir").withRack(old.rack()).withWeight(old.weight());
        Plan plan = Planner.plan(table, table.topology().without(old.name()).with(heir));
        assertThat(plan.after().slotsHeldBy("heir")).isEqualTo(table.slotsHeldBy(old.name()));
        assertThat(plan.moves()).isNotEmpty().allSatisfy(move -> {
            assertThat(move.joining()).containsExactly(heir);
            assertThat(move.leaving()).containsExactly(old);
            assertThat(move.after())
                    .isEqualTo(move.before().stream()
                            .map(node -> node.equals(old) ? heir : node)
                            .toList());
        });
    }

    @Test
    void addressesAndNodesWithoutWeightMoveNothing() {
        Fleet fleet = new Fleet(3, 3, 2);
        Topology nodes = fleet.nodes(40);
        SlotTable table = Planner.table(nodes, 3).with(nodes.with(fleet.node()));
        Node first = nodes.node(0);
        Topology next = table.topology()
                .replacing(first.name(), first.withAddress("elsewhere:1"))
                .with(Node.of("idle").withWeight(0));
        assertThat(Planner.plan(table, next).moves()).isEmpty();
    }

    @Test
    void aNodeIsDrainedByAWeightOfZero() {
        Topology nodes = Topology.numbered(6);
        SlotTable drained = Audit.step(Planner.table(nodes, 3), nodes.withWeight("2", 0));
        assertThat(drained.slotsHeldBy("2")).isEmpty();
        assertThat(Planner.plan(drained, nodes.without("2")).moves()).isEmpty();
    }

    @Test
    void theMovesTurnTheOldTableIntoTheNew() {
        Topology nodes = new Fleet(4, 4, 2).nodes(25);
        Plan plan = Planner.plan(
                Planner.table(nodes, 3),
                nodes.without(nodes.node(3).name()).with(Node.of("x")).with(Node.of("y")));
        List<List<Node>> slots = new ArrayList<>();
        for (int slot = 0; slot < SlotTable.SLOTS; slot++) {
            slots.add(plan.before().replicasOf(slot));
        }
        for (Plan.Move move : plan.moves()) {
            for (int slot = move.slots().first(); slot <= move.slots().last(); slot++) {
                assertThat(slots.set(slot, move.after())).isEqualTo(move.before());
            }
        }
        for (int slot = 0; slot < SlotTable.SLOTS; slot++) {
            assertThat(slots.get(slot)).isEqualTo(plan.after().replicasOf(slot));
        }
        assertThat(plan.moved()).isCloseTo(plan.movement().moved(), within(1e-9));
    }

    @Test
    void addingACopySendsOnlyThatCopyAndDroppingOneSendsNothing() {
        Topology nodes = new Fleet(5, 0, 1).nodes(9);
        Plan more = Planner.plan(Planner.table(nodes, 2), nodes, 3);
        assertThat(more.moved()).isCloseTo(1.0 / 3, within(1e-9));
        Audit.assertBalanced(Ownership.of(more.after()));
        assertThat(Planner.plan(more.after(), nodes, 2).moved()).isZero();
    }

    @Test
    void aThirdRackTakesOneCopyOfEverySlot() {
        Topology nodes = new Fleet(6, 2, 1).nodes(8);
        SlotTable table =
                Audit.step(Planner.table(nodes, 3), nodes.with(Node.of("far").withRack("third")));
        assertThat(table.slotsHeldBy("far")).containsExactly(new SlotRange(0, 16_383));
    }

    @Test
    void aNodeLighterThanASlotGetsOneAndAWarning() {
        Topology nodes = Topology.numbered(4);
        Topology next = nodes.with(Node.of("tiny").withWeight(1e-6));
        for (SlotTable table :
                List.of(Planner.table(next, 3), Planner.table(nodes, 3).with(next))) {
            assertThat(table.slotsHeldBy("tiny")).singleElement().returns(1, SlotRange::size);
            assertThat(table.slotsOwnedBy("tiny")).hasSize(1);
            assertThat(table.warnings()).singleElement().asString().contains("tiny holds 1 slot", "cannot be split");
        }
    }

    @ParameterizedTest
    @CsvSource({"1000, 1.02", "10000, 1.04"})
    void largeClustersAreAsEvenAsWholeSlotsAllow(int size, double fullest) {
        Topology nodes = new Fleet(7, 3, 1).nodes(size);
        Plan plan = Planner.plan(
                Planner.table(nodes, 3), nodes.without(nodes.node(0).name()));
        assertThat(plan.movement().after().balanceWithinRacks().maxOverMean()).isLessThan(fullest);
        assertThat(plan.moved()).isLessThan(1.1 / size);
    }

    @Test
    void whatCannotBeHonouredIsRefused() {
        Topology three = Topology.numbered(3);
        assertThatThrownBy(() -> Planner.table(three, 3).with(three.withWeight("0", 0)))
                .isInstanceOf(PlacementException.class)
                .hasMessage("3 replicas need 3 nodes, but only 2 can hold keys");
        assertThatThrownBy(() -> Planner.table(Topology.numbered(20), 17)).hasMessageContaining("from 1 to 16");
        assertThatThrownBy(() -> Planner.table(Topology.numbered(10_001), 1)).hasMessageContaining("10000 nodes");
        assertThatThrownBy(() -> Planner.table(three.with(Node.of("t").withTokens(1)), 1))
                .hasMessageContaining("tokens");
        assertThatThrownBy(() -> Planner.of(Scheme.of("slots").with("hash", "xxh3"), three))
                .hasMessageContaining("no option 'hash'");
    }
}
