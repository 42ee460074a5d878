package dev.ringway.cli.simulate;

import dev.ringway.ownership.Sample;
import dev.ringway.placement.Placement;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Times lookups of string keys, in nanoseconds: the best of many short rounds, so that warm-up does not count. */
final class LookupTimer implements ToDoubleFunction<Placement> {
    private static final long FIRST_BUDGET_NANOS = 250_000_000;
    private static final long BUDGET_NANOS = 30_000_000;

    private final String[] keys = IntStream.range(0, 1 << 15)
            .mapToObj(i -> Long.toString(Sample.DEFAULT.key(i) >>> 20))
            .toArray(String[]::new);
    private long budget = FIRST_BUDGET_NANOS;

    @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the lookups.
    private volatile int sink;

    @Override
    public double applyAsDouble(Placement placement) {
        long started = System.nanoTime();
        long best = Long.MAX_VALUE;
        for (long before = started; before - started < budget; ) {
            sink = round(placement);
            long after = System.nanoTime();
            best = Math.min(best, after - before);
            before = after;
        }
        budget = BUDGET_NANOS;
        return (double) best / keys.length;
    }

    private int round(Placement placement) {
        int sum = 0;
        for (String key : keys) {
            sum += placement.ownerIndexAt(placement.keyHash().hash(key));
        }
        return sum;
    }
}
