package dev.ringway.bench.store;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/** One run: which keys it asks for, when it ends, and what it measured. Thread-safe. */
final class Tally {
    final Load load;
    private final long started = System.nanoTime();
    private final long nanos;
    private final boolean filling;
    private final AtomicLong nextKey = new AtomicLong();
    private final Histogram latencies =
            new ConcurrentHistogram(Duration.ofMinutes(1).toNanos(), 3);

    private Tally(Load load, long nanos, boolean filling) {
        this.load = load;
        this.nanos = nanos;
        this.filling = filling;
    }

    static Tally lasting(Duration time, Load load) {
        return new Tally(load, time.toNanos(), false);
    }

    /** Goes through all the keys once. */
    static Tally filling(Load load) {
        return new Tally(load, Long.MAX_VALUE, true);
    }

    boolean isFilling() {
        return filling;
    }

    boolean isOver() {
        return System.nanoTime() - started > nanos || nextKey.get() >= load.keys();
    }

    byte[] nextKey() {
        return filling ? load.key(nextKey.getAndIncrement()) : load.randomKey();
    }

    void answered(int requests, long sentAt) {
        long now = System.nanoTime();
        // Once the load has ended, Valkey's last WAITAOF may wait a second for a replica's timer.
        if (now - started <= nanos) {
            latencies.recordValueWithCount(now - sentAt, requests);
        }
    }

    double rate() {
        return latencies.getTotalCount() * 1e9 / nanos;
    }

    double medianMillis() {
        return latencies.getValueAtPercentile(50) / 1e6;
    }
}
