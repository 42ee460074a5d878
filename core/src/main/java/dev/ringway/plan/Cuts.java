package dev.ringway.plan;

import java.util.Arrays;
import java.util.function.IntPredicate;

/** Chooses which of a lot's slots move, so that the table stays in few runs. */
final class Cuts {
    private Cuts() {}

    /**
     * Takes whole runs while they fit, and cuts at most one. Runs that touch their destination go first, since they
     * merge with it.
     *
     * @param slots in rising order, as is the result
     * @param isDestination whether a slot already has the nodes that the chosen ones will have
     */
    static int[] choose(int[] slots, Amount amount, IntPredicate isDestination) {
        if (slots.length <= amount.wanted()) {
            return slots.clone();
        }
        int[] chosen = new int[Math.min(slots.length, amount.most())];
        boolean[] gone = new boolean[slots.length];
        int count = 0;
        while (count < amount.wanted()) {
            int from = -1;
            int length = 0;
            long best = Long.MIN_VALUE;
            for (int start = 0, end = 1; start < slots.length; end++) {
                if (end < slots.length && slots[end] == slots[end - 1] + 1) {
                    continue;
                }
                int size = end - start;
                boolean fits = count + size <= amount.most();
                boolean left = isDestination.test(slots[start] - 1);
                boolean right = isDestination.test(slots[end - 1] + 1);
                int touches = (left ? 1 : 0) + (right ? 1 : 0);
                int runsSaved = fits ? touches : Math.min(touches, 1) - 1;
                long merit = ((2L * runsSaved + (fits ? 1 : 0)) << 32) + (fits ? size : -size);
                if (!gone[start] && merit > best && (runsSaved >= 0 || count < amount.least())) {
                    best = merit;
                    length = fits ? size : amount.wanted() - count;
                    from = left ? start : end - length;
                }
                start = end;
            }
            if (from < 0) {
                break;
            }
            System.arraycopy(slots, from, chosen, count, length);
            gone[from] = true;
            count += length;
        }
        Arrays.sort(chosen, 0, count);
        return Arrays.copyOf(chosen, count);
    }
}
