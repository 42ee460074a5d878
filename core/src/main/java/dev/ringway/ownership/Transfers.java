package dev.ringway.ownership;

import dev.ringway.placement.Topology;
import java.util.Arrays;

/** Pairs the nodes that lose a key with those that gain it. A node is the same node if its name is. For one thread. */
final class Transfers {
    private final int[] indexAfter;
    // Stamped with the number of the key in hand, so that they never need clearing.
    private final long[] heldBefore;
    private final long[] heldAfter;
    private long stamp;

    interface Visitor {
        /** Takes an index into the topology before, and one into the topology after. */
        void visit(int from, int to, double weight);
    }

    Transfers(Topology before, Topology after) {
        indexAfter = new int[before.size()];
        Arrays.setAll(indexAfter, node -> after.indexOf(before.node(node).name()));
        heldBefore = new long[after.size()];
        heldAfter = new long[after.size()];
    }

    /** Visits one transfer for each replica in {@code after} that is not in {@code before}. */
    void forEach(int[] before, int[] after, double weight, Visitor visitor) {
        if (before.length == 1) {
            if (indexAfter[before[0]] != after[0]) {
                visitor.visit(before[0], after[0], weight);
            }
            return;
        }
        stamp++;
        for (int i = 0; i < before.length; i++) {
            heldAfter[after[i]] = stamp;
            if (indexAfter[before[i]] >= 0) {
                heldBefore[indexAfter[before[i]]] = stamp;
            }
        }
        int loser = 0;
        for (int gainer : after) {
            if (heldBefore[gainer] != stamp) {
                while (indexAfter[before[loser]] >= 0 && heldAfter[indexAfter[before[loser]]] == stamp) {
                    loser++;
                }
                visitor.visit(before[loser++], gainer, weight);
            }
        }
    }
}
