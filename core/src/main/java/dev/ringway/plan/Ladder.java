package dev.ringway.plan;

import java.util.Arrays;

/** The nodes in order of fullness, emptiest first, kept in order as their loads change. */
final class Ladder {
    // A key is the fullness as a float, whose bits sort as the number does, and then the node.
    private final long[] rungs;
    private final long[] keys;

    /** Starts with every node empty. */
    Ladder(int nodes) {
        rungs = new long[nodes];
        for (int node = 0; node < nodes; node++) {
            rungs[node] = node;
        }
        keys = rungs.clone();
    }

    int nodeAt(int place) {
        return (int) rungs[place];
    }

    void update(int node, double fullness) {
        long key = ((long) Float.floatToIntBits((float) fullness) << 32) | node;
        int from = Arrays.binarySearch(rungs, keys[node]);
        int to = -1 - Arrays.binarySearch(rungs, key);
        if (to > from) {
            System.arraycopy(rungs, from + 1, rungs, from, to - 1 - from);
            rungs[to - 1] = key;
        } else if (to >= 0) {
            System.arraycopy(rungs, to, rungs, to + 1, from - to);
            rungs[to] = key;
        }
        keys[node] = key;
    }
}
