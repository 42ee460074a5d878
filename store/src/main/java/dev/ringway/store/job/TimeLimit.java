package dev.ringway.store.job;

import dev.ringway.replication.operation.LimitException;
import java.lang.management.ManagementFactory;

/** Stops a transaction that keeps the node's only loop for so long that its peers would soon take it for dead. */
final class TimeLimit {
    private static final long MOST_NANOS = 500_000_000;

    // A pause of the whole process is not the transaction's doing, so it must also have had the processor this long.
    private static final long LEAST_PROCESSOR_NANOS = 150_000_000;

    // The processor's clock is slow to read, and few transactions last long enough to need it.
    private static final long UNWATCHED_NANOS = 50_000_000;

    private final long began = System.nanoTime();
    private long processorAtFirst = -1;

    void check() {
        long elapsed = System.nanoTime() - began;
        if (elapsed > UNWATCHED_NANOS && processorAtFirst < 0) {
            processorAtFirst = processorNanos();
        } else if (elapsed > MOST_NANOS && processorNanos() - processorAtFirst > LEAST_PROCESSOR_NANOS) {
            throw new LimitException();
        }
    }

    private static long processorNanos() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }
}
