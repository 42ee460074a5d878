package dev.ringway.store.peer;

/** The clock for all of a node's timeouts. */
public final class Monotonic {
    private static final long ORIGIN = System.nanoTime();

    private Monotonic() {}

    /** Returns the milliseconds since about when the process started. */
    public static long millis() {
        return (System.nanoTime() - ORIGIN) / 1_000_000;
    }
}
