package dev.ringway.ownership;

import dev.ringway.hash.SplitMix;

/** Sums weight by pair of nodes. Open addressing, since a square array is too big and a boxed map too slow. */
final class FlowTable implements Transfers.Visitor {
    private long[] pairs = new long[64];
    private double[] sums = new double[64];
    private int size;

    @Override
    public void visit(int from, int to, double weight) {
        long pair = ((from + 1L) << 32) | to; // Never 0, which marks a free entry.
        int mask = pairs.length - 1;
        int entry = (int) SplitMix.mix(pair) & mask;
        while (pairs[entry] != pair && pairs[entry] != 0) {
            entry = (entry + 1) & mask;
        }
        sums[entry] += weight;
        if (pairs[entry] == 0) {
            pairs[entry] = pair;
            if (++size > pairs.length / 2) {
                grow();
            }
        }
    }

    /** Visits each pair whose sum is above 0. */
    void forEach(Transfers.Visitor visitor) {
        forEach(pairs, sums, visitor);
    }

    private static void forEach(long[] pairs, double[] sums, Transfers.Visitor visitor) {
        for (int entry = 0; entry < pairs.length; entry++) {
            if (sums[entry] > 0) {
                visitor.visit((int) (pairs[entry] >>> 32) - 1, (int) pairs[entry], sums[entry]);
            }
        }
    }

    private void grow() {
        long[] oldPairs = pairs;
        double[] oldSums = sums;
        pairs = new long[2 * oldPairs.length];
        sums = new double[pairs.length];
        size = 0;
        forEach(oldPairs, oldSums, this);
    }
}
