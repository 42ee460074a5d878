package dev.ringway.plan;

import dev.ringway.hash.SplitMix;

/** Slots that the planner need not tell apart: they had the same nodes before the change, and have the same now. */
final class Lot {
    /** The nodes that have the data already, and so can take the slots at no cost. */
    final int[] stocked;

    /** The nodes that the slots are assigned to, in no order. */
    final int[] nodes;

    /** Names the set of those nodes. A clash of names could cost a replica set, but never make a table wrong. */
    final long set;

    /** In rising order. None once all have moved on. */
    int[] slots;

    Lot(int[] stocked, int[] nodes, int[] slots) {
        this.stocked = stocked;
        this.nodes = nodes;
        this.set = setOf(nodes);
        this.slots = slots;
    }

    static long setOf(int[] nodes) {
        long set = 0;
        for (int node : nodes) {
            set += mark(node);
        }
        return set;
    }

    /** Returns what a node adds to the name of a set. */
    static long mark(int node) {
        return SplitMix.draw(0, node + 1L);
    }

    static int find(int[] nodes, int node) {
        for (int i = 0; i < nodes.length; i++) {
            if (nodes[i] == node) {
                return i;
            }
        }
        return -1;
    }

    int size() {
        return slots.length;
    }

    long setAfter(int giver, int taker) {
        return set - mark(giver) + mark(taker);
    }

    boolean isStocked(int node) {
        return find(stocked, node) >= 0;
    }

    /** Returns how many more copies must be sent for each slot that passes between two nodes: -1, 0 or 1. */
    int cost(int giver, int taker) {
        return (isStocked(giver) ? 1 : 0) - (isStocked(taker) ? 1 : 0);
    }
}
