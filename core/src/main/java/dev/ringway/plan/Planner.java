package dev.ringway.plan;

import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import dev.ringway.placement.internal.SchemeOptions;
import java.util.List;

/**
 * Makes slot tables, and plans how they change. The same input gives the same table on every JVM, whatever the order
 * of the nodes. A later release may plan otherwise, so store the table, never just its nodes.
 *
 * <p>Where goals conflict, the earlier wins.
 *
 * <ol>
 *   <li>A slot's copies are on distinct nodes, spread over the racks as evenly as they can be, and every node with
 *       weight holds a slot.
 *   <li>No node holds over 1.02 times the share that the racks allow it, or is first replica of over 1.03 times its
 *       share by weight, as far as whole slots can do that.
 *   <li>A change moves at most 1.1 times the least that could move.
 *   <li>No node is far below its share.
 *   <li>There are few distinct replica sets, so that few combinations of failures lose data, and few runs of slots.
 * </ol>
 *
 * <p>So when a 97th node joins, it does not take 5 slots from each of the others, which would make 96 new replica
 * sets. It takes about 20 from each of the fullest, whole sets where it can, and the rest give to a later node.
 */
public final class Planner {
    /** The names that {@link #of} knows. */
    public static final List<String> NAMES = List.of(SlotTable.NAME);

    private Planner() {}

    /**
     * Returns a table with no history, in which each node owns one run of slots.
     *
     * @throws PlacementException unless there are from 1 to {@link SlotTable#MAX_REPLICAS} replicas, and at least as
     *     many nodes with weight
     */
    public static SlotTable table(Topology nodes, int replicas) {
        TableCheck.requireRoom(nodes, replicas);
        Goals goals = Goals.forCopies(nodes, replicas);
        return checked(goals, Ranks.ofNewTable(goals, Stripes.lay(goals)));
    }

    /**
     * Plans the change from a table's nodes to {@code next}. Nodes are matched by name. One that takes the place of
     * another, with its weight and rack, gets exactly that node's slots.
     *
     * @throws PlacementException if fewer nodes have weight than the table has replicas
     */
    public static Plan plan(SlotTable table, Topology next) {
        return plan(table, next, table.defaultReplicas());
    }

    /** Plans a change of the nodes, of the number of replicas, or of both. */
    public static Plan plan(SlotTable table, Topology next, int replicas) {
        return Plan.between(table, next(table, next, replicas));
    }

    /** Builds the table that a scheme names. */
    public static SlotTable of(Scheme scheme, Topology nodes) {
        return table(nodes, replicas(scheme));
    }

    /** Returns how many replicas a table's scheme asks for. Throws a {@link PlacementException} for a bad option. */
    public static int replicas(Scheme scheme) {
        SchemeOptions options = new SchemeOptions(scheme);
        int replicas = options.number("replicas", 1, 1, SlotTable.MAX_REPLICAS);
        options.choice("hash_tag", List.of("{}")); // Always in force, so asking for it is no mistake.
        options.refuseOthers();
        return replicas;
    }

    static SlotTable next(SlotTable table, Topology next, int replicas) {
        TableCheck.requireRoom(next, replicas);
        Goals goals = Goals.forCopies(next, replicas);
        Succession succession = new Succession(table, goals);
        Draft draft = Trades.settle(succession, true);
        if (draft.moved() > succession.budget()) {
            // Rounding moves up to whole replica sets spent what a forced detour then needed.
            Draft exact = Trades.settle(succession, false);
            draft = exact.moved() < draft.moved() ? exact : draft;
        }
        return checked(goals, Ranks.after(succession, draft.rows()));
    }

    private static SlotTable checked(Goals goals, int[][] rows) {
        int[] holders = new int[rows.length * goals.copies];
        for (int slot = 0, at = 0; slot < rows.length; slot++) {
            for (int node : rows[slot]) {
                holders[at++] = goals.indexes[node];
            }
        }
        SlotTable table = SlotTable.of(goals.topology, goals.copies, holders);
        TableCheck.requireBalanced(table);
        return table;
    }
}
