package dev.ringway.scenario;

import dev.ringway.hash.SplitMix;

/** Distinct sets of nodes, by signature. Open addressing, since there may be tens of millions. */
final class Signatures {
    private long[] table = new long[64];
    private int size;

    /** Summed over a set, it names the set in any order. Two of a million sets collide with a chance of 1 in 10^7. */
    static long of(int node) {
        return SplitMix.draw(0, node + 1L);
    }

    /** Returns whether the set is new. */
    boolean add(long signature) {
        int entry = find(signature);
        if (table[entry] == signature) {
            return false;
        }
        table[entry] = signature;
        if (++size > table.length / 4 * 3) {
            long[] old = table;
            table = new long[2 * old.length];
            for (long known : old) {
                if (known != 0) {
                    table[find(known)] = known;
                }
            }
        }
        return true;
    }

    int size() {
        return size;
    }

    private int find(long signature) {
        int mask = table.length - 1;
        int entry = (int) signature & mask;
        while (table[entry] != 0 && table[entry] != signature) {
            entry = (entry + 1) & mask;
        }
        return entry;
    }
}
