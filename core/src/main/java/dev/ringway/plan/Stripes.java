package dev.ringway.plan;

import static dev.ringway.plan.SlotTable.SLOTS;

import dev.ringway.hash.SplitMix;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/**
 * Chooses the replica sets of a new table by McNaughton's wrap-around rule. The nodes' quotas are laid end to end,
 * rack by rack, and the line is cut into one row for each copy. No node is longer than a row, so none meets itself,
 * and each rack covers every slot as evenly as it can. The slots are split into stripes, each with the nodes in
 * another order, so that a node shares its data with many others.
 */
final class Stripes {
    private static final int MOST_STRIPES = 32;
    private static final int SETS_PER_NODE = 6;
    private static final int SETS_ALWAYS_ALLOWED = 128;
    private static final int SETS_EVER_ALLOWED = 4096;

    private Stripes() {}

    /** Returns each slot's nodes, in no order. Neighbouring slots with the same nodes share one array. */
    static int[][] lay(Goals goals) {
        int allowed = Math.min(Math.max(SETS_PER_NODE * goals.nodes, SETS_ALWAYS_ALLOWED), SETS_EVER_ALLOWED);
        int[][] best = lay(goals, 1);
        for (int stripes = 2; stripes <= MOST_STRIPES && goals.copies > 1; stripes *= 2) {
            int[][] finer = lay(goals, stripes);
            if (countSets(finer) > allowed) {
                break;
            }
            best = finer;
        }
        return best;
    }

    private static int[][] lay(Goals goals, int stripes) {
        // Dealing the line out like cards gives each stripe an even part of every node and of every rack.
        int[] starts = new int[goals.nodes];
        int dealt = 0;
        for (int node : shuffledByRack(goals, 0)) {
            starts[node] = dealt;
            dealt += goals.quota[node];
        }
        int width = SLOTS / stripes;
        int[][] rows = new int[SLOTS][];
        int[] line = new int[width * goals.copies];
        for (int stripe = 0; stripe < stripes; stripe++) {
            int at = 0;
            boolean[] cuts = new boolean[width];
            for (int node : shuffledByRack(goals, stripe + 1)) {
                int length = (starts[node] + goals.quota[node] + stripe) / stripes - (starts[node] + stripe) / stripes;
                cuts[at % width] = true;
                Arrays.fill(line, at, at + length, node);
                at += length;
            }
            int[] row = {};
            for (int column = 0; column < width; column++) {
                if (cuts[column]) {
                    row = new int[goals.copies];
                    for (int copy = 0; copy < row.length; copy++) {
                        row[copy] = line[copy * width + column];
                    }
                }
                rows[stripe * width + column] = row;
            }
        }
        return rows;
    }

    private static int[] shuffledByRack(Goals goals, int seed) {
        // Each key is a random number for the rack, the rack, a random number for the node, and the node.
        long[] keys = new long[goals.nodes];
        for (int node = 0; node < keys.length; node++) {
            long rack = goals.racks.of(node);
            keys[node] = (SplitMix.draw(2L * seed, rack + 1) << 48)
                    | (rack << 32)
                    | (SplitMix.draw(2L * seed + 1, node + 1L) & 0xffff0000L)
                    | node;
        }
        Arrays.sort(keys);
        return Arrays.stream(keys).mapToInt(key -> (char) key).toArray();
    }

    private static int countSets(int[][] rows) {
        Set<Long> sets = new HashSet<>();
        for (int slot = 0; slot < SLOTS; slot++) {
            if (slot == 0 || rows[slot] != rows[slot - 1]) {
                sets.add(Lot.setOf(rows[slot]));
            }
        }
        return sets.size();
    }
}
