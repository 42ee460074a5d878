package dev.ringway.plan;

import static dev.ringway.plan.SlotTable.SLOTS;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table being edited, with the counts that the planner steers by. For one thread. */
final class Draft {
    final Goals goals;
    final Mixing mixing;

    private final int[] loads;
    private final List<List<Lot>> lotsByNode = new ArrayList<>();
    private final Lot[] lotOfSlot = new Lot[SLOTS];
    private final Map<Long, Integer> setSizes = new HashMap<>();
    private @Nullable Ladder ladder;
    private int moved;

    /** Starts with no slots; each must be {@linkplain #add added} once. */
    Draft(Goals goals) {
        this.goals = goals;
        mixing = new Mixing(goals);
        loads = new int[goals.nodes + 1];
        for (int node = 0; node < loads.length; node++) {
            lotsByNode.add(new ArrayList<>());
        }
    }

    void add(Lot lot) {
        for (int slot : lot.slots) {
            lotOfSlot[slot] = lot;
        }
        for (int i = 0; i < lot.nodes.length; i++) {
            if (Lot.find(lot.nodes, lot.nodes[i]) == i) {
                lotsOf(lot.nodes[i]).add(lot);
            }
        }
        count(lot, lot.size());
    }

    private void count(Lot lot, int slots) {
        for (int node : lot.nodes) {
            loads[node] += slots;
            moved += lot.isStocked(node) ? 0 : slots;
        }
        mixing.count(lot.nodes, slots);
        int size = sizeOfSet(lot.set) + slots;
        if (size == 0) {
            setSizes.remove(lot.set);
        } else {
            setSizes.put(lot.set, size);
        }
    }

    /** Passes exactly {@code count} of a lot's slots from one of its nodes to another node. */
    void pass(Lot lot, int giver, int taker, int count) {
        pass(lot, giver, taker, new Amount(count, count, count));
    }

    /** Passes some of a lot's slots, as many as keeps runs whole. */
    void pass(Lot lot, int giver, int taker, Amount amount) {
        long set = lot.setAfter(giver, taker);
        int[] passed = Cuts.choose(lot.slots, amount, slot -> hasSet(slot, set));
        int[] nodes = lot.nodes.clone();
        nodes[Lot.find(nodes, giver)] = taker;
        count(lot, -passed.length);
        add(new Lot(lot.stocked, nodes, passed));
        int kept = 0;
        for (int slot : lot.slots) {
            if (lotOfSlot[slot].equals(lot)) {
                lot.slots[kept++] = slot;
            }
        }
        lot.slots = Arrays.copyOf(lot.slots, kept);
        for (int i = 0; kept == 0 && i < lot.nodes.length; i++) {
            lotsOf(lot.nodes[i]).remove(lot);
        }
        if (ladder != null) {
            ladder.update(taker, fullness(taker));
            if (giver != goals.vacant) {
                ladder.update(giver, fullness(giver));
            }
        }
    }

    /** Returns whether there is such a slot, and it is assigned to that set of nodes. */
    boolean hasSet(int slot, long set) {
        return slot >= 0 && slot < SLOTS && lotOfSlot[slot].set == set;
    }

    List<Lot> lotsOf(int node) {
        return lotsByNode.get(node);
    }

    int load(int node) {
        return loads[node];
    }

    /** Returns a node's load over its share. */
    double fullness(int node) {
        return loads[node] / goals.due[node];
    }

    /** Returns how many more slots a node may take; less than 0 if it has too many. */
    int room(int node) {
        return goals.cap[node] - loads[node];
    }

    /** Returns how many slots a node has beyond its quota; less than 0 if it is short. */
    int surplus(int node) {
        return loads[node] - goals.quota[node];
    }

    /** Returns the node at a place in the order from emptiest to fullest. Every slot must have been added. */
    int byFullness(int place) {
        if (ladder == null) {
            ladder = new Ladder(goals.nodes);
            for (int node = 0; node < goals.nodes; node++) {
                ladder.update(node, fullness(node));
            }
        }
        return ladder.nodeAt(place);
    }

    int sizeOfSet(long set) {
        return setSizes.getOrDefault(set, 0);
    }

    int setCount() {
        return setSizes.size();
    }

    /** Returns how many copies must be sent, vacant ones included. */
    int moved() {
        return moved;
    }

    /** Returns each slot's nodes. The slots of a lot share one array. */
    int[][] rows() {
        int[][] rows = new int[SLOTS][];
        for (int slot = 0; slot < SLOTS; slot++) {
            rows[slot] = lotOfSlot[slot].nodes;
        }
        return rows;
    }
}
