package dev.ringway.plan;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Passes slots along chains of nodes, where a giver and a taker cannot trade directly. These are the augmenting paths
 * of a minimum-cost flow, so a chain is found whenever some table has the loads that are asked for.
 */
final class Chains {
    /** Which nodes may take a slot. */
    enum Reach {
        /** Only those that have its data. */
        STOCKED,
        /** Any, if that sends no more data: a copy that must be sent anyway may go elsewhere. */
        FREE,
        /** Any, along the chain that sends the least. */
        ANY
    }

    private final Draft draft;
    private final Goals goals;

    // The search's tree. Nodes are in the order reached, and carry the number of the search that last reached them.
    private final int[] reached;
    private final int[] reachedIn;
    private final int[] givers;
    private final Lot[] lots;
    private int count;
    private int search;

    Chains(Draft draft) {
        this.draft = draft;
        goals = draft.goals;
        reached = new int[goals.nodes + 1];
        reachedIn = new int[reached.length];
        givers = new int[reached.length];
        lots = new Lot[reached.length];
    }

    /**
     * Passes at most {@code most} of a node's slots along one chain, and returns false if there is no chain.
     *
     * @param wanted how many slots a node may take
     */
    boolean push(int giver, int most, IntUnaryOperator wanted, Reach reach) {
        return pass(new int[] {giver}, source -> most, wanted, reach);
    }

    /**
     * Brings a node at most {@code most} slots along one chain, and returns false if there is no chain.
     *
     * @param spare how many slots a node may give
     */
    boolean pull(int taker, int most, IntUnaryOperator spare, Reach reach) {
        int[] sources = IntStream.range(0, goals.nodes)
                .filter(node -> spare.applyAsInt(node) > 0)
                .toArray();
        return pass(sources, spare, node -> node == taker ? most : 0, reach);
    }

    private boolean pass(int[] sources, IntUnaryOperator spare, IntUnaryOperator wanted, Reach reach) {
        int end = find(sources, wanted, reach);
        if (end < 0) {
            return false;
        }
        int amount = wanted.applyAsInt(end);
        int source = end;
        for (; givers[source] >= 0; source = givers[source]) {
            amount = Math.min(amount, lots[source].size());
        }
        amount = Math.min(amount, spare.applyAsInt(source));
        // From the far end, so that a chain which uses up a lot that it needs again has still brought the room nearer.
        for (int taker = end; givers[taker] >= 0 && amount > 0; taker = givers[taker]) {
            amount = Math.min(amount, lots[taker].size());
            if (amount > 0) {
                draft.pass(lots[taker], givers[taker], taker, amount);
            }
        }
        return true;
    }

    /** Returns the nodes that the last search reached. */
    int[] reached() {
        return Arrays.copyOf(reached, count);
    }

    // Breadth first, and through every free step before any that costs.
    private int find(int[] sources, IntUnaryOperator wanted, Reach reach) {
        search++;
        count = 0;
        for (int source : sources) {
            reachedIn[source] = search;
            givers[source] = -1;
            reached[count++] = source;
        }
        int free = 0;
        int paid = 0;
        while (free < count) {
            while (free < count) {
                int end = expand(reached[free++], wanted, reach, false);
                if (end >= 0) {
                    return end;
                }
            }
            while (reach == Reach.ANY && paid < free) {
                int end = expand(reached[paid++], wanted, reach, true);
                if (end >= 0) {
                    return end;
                }
            }
        }
        return -1;
    }

    /** Reaches the nodes that can take from a giver, and returns the emptiest of those that want slots, or -1. */
    private int expand(int giver, IntUnaryOperator wanted, Reach reach, boolean paying) {
        int first = count;
        for (Lot lot : draft.lotsOf(giver)) {
            if (paying || (reach != Reach.STOCKED && !lot.isStocked(giver))) {
                for (int taker = 0; taker < goals.nodes; taker++) {
                    step(lot, giver, taker);
                }
            } else {
                for (int taker : lot.stocked) {
                    step(lot, giver, taker);
                }
            }
        }
        int end = -1;
        for (int i = first; i < count; i++) {
            int node = reached[i];
            if (wanted.applyAsInt(node) > 0 && (end < 0 || draft.fullness(node) < draft.fullness(end))) {
                end = node;
            }
        }
        return end;
    }

    private void step(Lot lot, int giver, int taker) {
        if (reachedIn[taker] != search) {
            if (goals.allows(lot.nodes, giver, taker)) {
                reachedIn[taker] = search;
                givers[taker] = giver;
                lots[taker] = lot;
                reached[count++] = taker;
            }
        } else if (givers[taker] == giver && isBetter(lot, giver, taker)) {
            lots[taker] = lot;
        }
    }

    // A larger lot lets one chain carry more, which makes fewer cuts.
    private boolean isBetter(Lot lot, int giver, int taker) {
        int dearer = lot.cost(giver, taker) - lots[taker].cost(giver, taker);
        return (dearer < 0 || (dearer == 0 && lot.size() > lots[taker].size()))
                && goals.allows(lot.nodes, giver, taker);
    }
}
