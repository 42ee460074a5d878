package dev.ringway.ownership;

import dev.ringway.hash.SplitMix;
import java.util.Arrays;

/** Sums weight by pair of nodes. Open addressing, since a square array is too big and a boxed map too slow. */
final class FlowTable implements Transfers.Visitor {
    private static final long FREE = 0;

    private long[] pairs = new long[64];
    private double[] sums = new double[64];
    private int size;

    @Override
    public void visit(int from, int to, double weight) {
        add(((from + 1L) << 32) | to, weight);
        if (size > pairs.length / 2) {
            grow();
        }
    }

    /** Visits each pair whose sum is above 0, in the order of the nodes. */
    void forEach(Transfers.Visitor visitor) {
        for (long pair :
                Arrays.stream(pairs).filter(used -> used != FREE).sorted().toArray()) {
            double sum = sums[entryOf(pair)];
            if (sum > 0) {
                visitor.visit((int) (pair >>> 32) - 1, (int) pair, sum);
            }
        }
    }

    private void add(long pair, double weight) {
        int entry = entryOf(pair);
        size += pairs[entry] == FREE ? 1 : 0;
        pairs[entry] = pair;
        sums[entry] += weight;
    }

    private int entryOf(long pair) {
        int mask = pairs.length - 1;
        int entry = (int) SplitMix.mix(pair) & mask;
        while (pairs[entry] != pair && pairs[entry] != FREE) {
            entry = (entry + 1) & mask;
        }
        return entry;
    }

    private void grow() {
        long[] oldPairs = pairs;
        double[] oldSums = sums;
        pairs = new long[2 * oldPairs.length];
        sums = new double[pairs.length];
        size = 0;
        for (int entry = 0; entry < oldPairs.length; entry++) {
            if (oldPairs[entry] != FREE) {
                add(oldPairs[entry], oldSums[entry]);
            }
        }
    }
}
