package dev.ringway.store.route;

import dev.ringway.replication.operation.Outcome;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Counts the commands on keys that this node's clients have sent, by the time they took. For one thread. */
public final class Traffic {
    private static final long[] BOUNDS = {
        50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000, 100_000, 200_000, 500_000, 1_000_000, 2_000_000,
        5_000_000
    };

    private final long[] buckets = new long[BOUNDS.length + 1];
    private final Map<Outcome, Long> failures = new EnumMap<>(Outcome.class);
    private long nanos;

    /**
     * The totals at one moment.
     *
     * @param buckets how many commands fell under each of the {@link #boundsInMicros} and no lower one, and then the rest
     */
    public record Totals(List<Long> buckets, long nanos, Map<Outcome, Long> failures) {
        public long commands() {
            return buckets.stream().mapToLong(Long::longValue).sum();
        }

        /** Estimates the microseconds within which a fraction of the commands since then ended, or 0 if there were none. */
        public long percentileSince(Totals earlier, double fraction) {
            double rank = fraction * (commands() - earlier.commands());
            for (int bucket = 0; bucket < BOUNDS.length && rank > 0; bucket++) {
                long count = buckets.get(bucket) - earlier.buckets.get(bucket);
                if (rank <= count) {
                    long low = bucket == 0 ? 0 : BOUNDS[bucket - 1];
                    return low + (long) Math.ceil((BOUNDS[bucket] - low) * rank / count);
                }
                rank -= count;
            }
            return rank > 0 ? BOUNDS[BOUNDS.length - 1] : 0;
        }
    }

    public static long[] boundsInMicros() {
        return BOUNDS.clone();
    }

    void ended(long tookNanos) {
        int bucket = 0;
        while (bucket < BOUNDS.length && tookNanos > BOUNDS[bucket] * 1000) {
            bucket++;
        }
        buckets[bucket]++;
        nanos += tookNanos;
    }

    void failed(Outcome outcome) {
        failures.merge(outcome, 1L, Long::sum);
    }

    public Totals totals() {
        return new Totals(Arrays.stream(buckets).boxed().toList(), nanos, Map.copyOf(failures));
    }
}
