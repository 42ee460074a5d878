package dev.ringway.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.ownership.Movement;
import dev.ringway.ownership.Ownership;
import dev.ringway.placement.Topology;
import java.util.Set;
import java.util.stream.IntStream;

/** Asserts the planner's promises, measured as for any other placement. */
final class Audit {
    private Audit() {}

    static void assertBalanced(Ownership ownership) {
        assertThat(ownership.balanceWithinRacks().maxOverMean()).as("fullest").isLessThanOrEqualTo(1.02);
        double busiest = IntStream.of(ownership.topology().active())
                .mapToDouble(node -> ownership.ownerShare(node) / ownership.fairShare(node))
                .max()
                .orElseThrow();
        assertThat(busiest).as("first replicas").isLessThanOrEqualTo(1.03);
    }

    /** Plans a change, and asserts balance, and that it moves little or else hardly more than any planner must. */
    static SlotTable step(SlotTable table, Topology next) {
        SlotTable after = table.with(next);
        Movement movement = Movement.between(table, after);
        assertBalanced(movement.after());
        if (movement.moved() > 1.1 * movement.minimum()) {
            assertThat(Math.round(movement.moved() * SlotTable.SLOTS * table.defaultReplicas()))
                    .as("copies sent, where %s of them is the ideal", movement.minimum())
                    .isLessThanOrEqualTo(Math.round(1.05 * LeastMovement.copies(table, next, 1.0199)));
        }
        return after;
    }

    static long replicaSets(SlotTable table) {
        return table.runs().stream()
                .map(run -> Set.copyOf(run.replicas()))
                .distinct()
                .count();
    }

    static int ownerRuns(SlotTable table) {
        return table.topology().nodes().stream()
                .mapToInt(node -> table.slotsOwnedBy(node.name()).size())
                .sum();
    }
}
