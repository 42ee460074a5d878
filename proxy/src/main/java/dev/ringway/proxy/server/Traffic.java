package dev.ringway.proxy.server;

import java.util.Arrays;

/** What has passed between one loop and one server. Only that loop writes it, so a reader may be a little behind. */
public final class Traffic {
    /** The last three are gauges. */
    public enum Count {
        REQUESTS,
        REQUEST_BYTES,
        REPLIES,
        REPLY_BYTES,
        SHARED_READS,
        CLOSES,
        ERRORS,
        TIMEOUTS,
        SAMPLED_NANOS,
        CONNECTIONS,
        AWAITED,
        UNSENT_BYTES
    }

    /** Bucket {@code i} ends at this many nanoseconds times 2 to the {@code i}. The last has no end. */
    public static final long FIRST_BUCKET_NANOS = 62_500;

    public static final int BUCKETS = 17;

    private final long[] counts = new long[Count.values().length];
    private final long[] latencies = new long[BUCKETS];

    @SuppressWarnings("EnumOrdinal")
    void add(Count count, long amount) {
        counts[count.ordinal()] += amount;
    }

    @SuppressWarnings("EnumOrdinal")
    public long get(Count count) {
        return counts[count.ordinal()];
    }

    void sample(long nanos) {
        add(Count.SAMPLED_NANOS, nanos);
        latencies[Math.min(BUCKETS - 1, Long.SIZE - Long.numberOfLeadingZeros(nanos / FIRST_BUCKET_NANOS))]++;
    }

    public long[] latencies() {
        return latencies.clone();
    }

    void addAll(Traffic other) {
        Arrays.setAll(counts, i -> counts[i] + other.counts[i]);
        Arrays.setAll(latencies, i -> latencies[i] + other.latencies[i]);
    }
}
