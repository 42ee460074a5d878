package dev.ringway.replication.host;

import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * What the host gives its clients' tasks. None of it bears on safety.
 *
 * @param heapBytes the memory of the whole node, of which each kind of work gets a part
 * @param stopwatch gives nanoseconds from any origin, and runs on during a turn
 * @param faults is told once of each exception that failed a task
 */
public record Resources(long heapBytes, LongSupplier stopwatch, Consumer<Throwable> faults) {
    private static final int MOST_KEYS = 100_000;
    private static final int HEAP_BYTES_A_KEY = 4096;

    /** Returns how many different keys one operation may name on a node with this much memory. */
    public static int maxKeys(long heapBytes) {
        return (int) Math.min(MOST_KEYS, heapBytes / HEAP_BYTES_A_KEY);
    }

    /** Returns the memory for undelivered replies, and as much for the records that one operation keeps. */
    public long bufferBytes() {
        return heapBytes / 16;
    }
}
