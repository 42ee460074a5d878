package dev.ringway.plan;

import static dev.ringway.plan.SlotTable.SLOTS;

import dev.ringway.placement.Node;
import dev.ringway.placement.Topology;
import java.nio.IntBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Function;

/** What the new nodes inherit from the old table: who stays, who takes whose place, and how much may move. */
final class Succession {
    private static final double MOST_MOVED = 1.099;

    final Goals goals;

    private final SlotTable table;
    // By index in the old topology: the node's new number, and that or its replacement's. Vacant if there is none.
    private final int[] survivors;
    private final int[] heirs;
    private final double[] dueBefore;
    private final int budget;
    private final boolean likeForLike;

    Succession(SlotTable table, Goals goals) {
        this.table = table;
        this.goals = goals;
        Topology old = table.topology();
        Goals before = Goals.forCopies(old, table.defaultReplicas());
        survivors = new int[old.size()];
        Arrays.fill(survivors, goals.vacant);
        List<Integer> newcomers = new ArrayList<>();
        for (int node = 0; node < goals.nodes; node++) {
            int index = old.indexOf(nodeNumbered(node).name());
            if (index >= 0 && old.node(index).isActive()) {
                survivors[index] = node;
            } else {
                newcomers.add(node);
            }
        }
        heirs = survivors.clone();
        newcomers = appoint(before.indexes, newcomers, node -> List.of(node.rack(), node.weight()));
        newcomers = appoint(before.indexes, newcomers, Node::rack);
        appoint(before.indexes, newcomers, node -> "anyone");

        dueBefore = new double[goals.nodes + 1];
        double[] dueInherited = new double[goals.nodes + 1];
        boolean sameRacks = true;
        for (int node = 0; node < before.nodes; node++) {
            int heir = heirs[before.indexes[node]];
            sameRacks &= heir != goals.vacant
                    && nodeNumbered(heir)
                            .rack()
                            .equals(old.node(before.indexes[node]).rack());
            dueBefore[survivors[before.indexes[node]]] = before.due[node];
            dueInherited[heir] = before.due[node];
        }
        double least = 0;
        double shifted = 0;
        for (int node = 0; node < goals.nodes; node++) {
            least += Math.max(0, goals.due[node] - dueBefore[node]);
            shifted += Math.abs(goals.due[node] - dueInherited[node]);
        }
        likeForLike = sameRacks && shifted < 1e-6;
        budget = (int) (least * MOST_MOVED);
    }

    private Node nodeNumbered(int node) {
        return goals.topology.node(goals.indexes[node]);
    }

    /** Pairs nodes that leave with newcomers of the same kind, and returns the newcomers left over. */
    private List<Integer> appoint(int[] oldNodes, List<Integer> newcomers, Function<Node, Object> kind) {
        Map<Object, Queue<Integer>> leavers = new HashMap<>();
        for (int index : oldNodes) {
            if (heirs[index] == goals.vacant) {
                leavers.computeIfAbsent(kind.apply(table.topology().node(index)), unused -> new ArrayDeque<>())
                        .add(index);
            }
        }
        List<Integer> left = new ArrayList<>();
        for (int node : newcomers) {
            Queue<Integer> alike = leavers.get(kind.apply(nodeNumbered(node)));
            if (alike == null || alike.isEmpty()) {
                left.add(node);
            } else {
                heirs[alike.remove()] = node;
            }
        }
        return left;
    }

    /** Returns how many copies may be sent, unless racks or balance need more. */
    int budget() {
        return budget;
    }

    /** Returns whether every node has the share and rack that it had, or that the node it replaces had. */
    boolean isLikeForLike() {
        return likeForLike;
    }

    /** Returns a node's share before the change, in slots. */
    double dueBefore(int node) {
        return dueBefore[node];
    }

    /** Returns whether a slot, other than 0, had the replicas of the one before it. */
    boolean continuesRun(int slot) {
        return table.continuesRun(slot);
    }

    /** Returns a slot's old replicas in order, with each that left replaced by its heir or else vacant. */
    int[] heirsOf(int slot) {
        return renumbered(slot, heirs);
    }

    private int[] renumbered(int slot, int[] numbers) {
        int[] row = new int[table.defaultReplicas()];
        for (int rank = 0; rank < row.length; rank++) {
            row[rank] = numbers[table.replicaIndexOf(slot, rank)];
        }
        return row;
    }

    /** Returns the old table on the new nodes. A copy is vacant if its node has gone or the racks now forbid it. */
    Draft draft() {
        Map<IntBuffer, List<SlotRange>> sets = new LinkedHashMap<>();
        for (int first = 0, slot = 1; slot <= SLOTS; slot++) {
            if (slot == SLOTS || !continuesRun(slot)) {
                int[] old = new int[table.defaultReplicas()];
                for (int rank = 0; rank < old.length; rank++) {
                    old[rank] = table.replicaIndexOf(first, rank);
                }
                Arrays.sort(old);
                sets.computeIfAbsent(IntBuffer.wrap(old), unused -> new ArrayList<>())
                        .add(new SlotRange(first, slot - 1));
                first = slot;
            }
        }
        Draft draft = new Draft(goals);
        for (List<SlotRange> runs : sets.values()) {
            int first = runs.get(0).first();
            int[] stocked = without(renumbered(first, survivors), goals.vacant);
            int[] row = new int[goals.copies];
            Arrays.fill(row, goals.vacant);
            seat(stocked, row, draft);
            seat(without(heirsOf(first), goals.vacant), row, draft);
            draft.add(new Lot(stocked, row, slotsOf(runs)));
        }
        return draft;
    }

    // The emptiest first, so that where not all can stay, the losses are shared.
    private void seat(int[] candidates, int[] row, Draft draft) {
        int[] waiting = candidates;
        while (waiting.length > 0 && Lot.find(row, goals.vacant) >= 0) {
            int next = waiting[0];
            for (int node : waiting) {
                next = draft.fullness(node) < draft.fullness(next) ? node : next;
            }
            if (goals.allows(row, goals.vacant, next)) {
                row[Lot.find(row, goals.vacant)] = next;
            }
            waiting = without(waiting, next);
        }
    }

    private static int[] without(int[] nodes, int unwanted) {
        int[] kept = new int[nodes.length];
        int count = 0;
        for (int node : nodes) {
            if (node != unwanted) {
                kept[count++] = node;
            }
        }
        return Arrays.copyOf(kept, count);
    }

    private static int[] slotsOf(List<SlotRange> runs) {
        int size = 0;
        for (SlotRange run : runs) {
            size += run.size();
        }
        int[] slots = new int[size];
        int at = 0;
        for (SlotRange run : runs) {
            for (int slot = run.first(); slot <= run.last(); slot++) {
                slots[at++] = slot;
            }
        }
        return slots;
    }
}
