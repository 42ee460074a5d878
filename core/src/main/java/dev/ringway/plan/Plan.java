package dev.ringway.plan;

import static dev.ringway.plan.SlotTable.SLOTS;

import dev.ringway.ownership.Movement;
import dev.ringway.placement.Node;
import java.util.ArrayList;
import java.util.List;

/** Two slot tables and the moves that lead from one to the other, none of them begun. Immutable. */
public final class Plan {
    private final SlotTable before;
    private final SlotTable after;
    private final List<Move> moves;

    /**
     * Slots whose list of replicas changes. Nodes are matched by name.
     *
     * @param before the old replicas, owner first
     * @param after the new replicas, owner first
     */
    public record Move(SlotRange slots, List<Node> before, List<Node> after) {
        /** Returns the nodes that must be sent the slots' data: none if only the order of the replicas changes. */
        public List<Node> joining() {
            return missing(after, before);
        }

        /** Returns the nodes that may delete the slots' data afterwards. */
        public List<Node> leaving() {
            return missing(before, after);
        }

        private static List<Node> missing(List<Node> nodes, List<Node> from) {
            List<String> known = names(from);
            return nodes.stream().filter(node -> !known.contains(node.name())).toList();
        }
    }

    private Plan(SlotTable before, SlotTable after, List<Move> moves) {
        this.before = before;
        this.after = after;
        this.moves = List.copyOf(moves);
    }

    /** Returns the plan that leads from one table to another, such as two that were stored. It plans nothing. */
    public static Plan between(SlotTable before, SlotTable after) {
        List<Move> moves = new ArrayList<>();
        for (int first = 0, slot = 1; slot <= SLOTS; slot++) {
            if (slot == SLOTS || !before.continuesRun(slot) || !after.continuesRun(slot)) {
                Move move = new Move(new SlotRange(first, slot - 1), before.replicasOf(first), after.replicasOf(first));
                if (!names(move.before).equals(names(move.after))) {
                    moves.add(move);
                }
                first = slot;
            }
        }
        return new Plan(before, after, moves);
    }

    private static List<String> names(List<Node> nodes) {
        return nodes.stream().map(Node::name).toList();
    }

    public SlotTable before() {
        return before;
    }

    public SlotTable after() {
        return after;
    }

    /** Returns the moves in the order of their slots. No slot is in two of them. */
    public List<Move> moves() {
        return moves;
    }

    /** Returns the share of the new table's copies that must be sent to a node. */
    public double moved() {
        long sent = moves.stream()
                .mapToLong(move -> (long) move.slots.size() * move.joining().size())
                .sum();
        return (double) sent / (SLOTS * after.defaultReplicas());
    }

    /** Measures the flows, the balance and the least that could move, over as many copies as both tables have. */
    public Movement movement() {
        return Movement.between(before, after, Math.min(before.defaultReplicas(), after.defaultReplicas()));
    }

    @Override
    public String toString() {
        return moves.size() + " moves from " + before + " to " + after;
    }
}
