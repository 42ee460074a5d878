package dev.ringway.testing;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;

/** Waits for a condition, with a deadline that a busy machine still meets. */
public final class Await {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final Duration BETWEEN_TRIES = Duration.ofMillis(10);

    private Await() {}

    /** Tries until the condition holds. An exception counts as "not yet", and is the cause if time runs out. */
    public static void until(String what, Callable<Boolean> condition) {
        until(what, PATIENCE, condition);
    }

    public static void until(String what, Duration patience, Callable<Boolean> condition) {
        long started = System.nanoTime();
        Exception last = null;
        while (System.nanoTime() - started < patience.toNanos()) {
            try {
                if (condition.call()) {
                    return;
                }
            } catch (Exception e) {
                last = e;
            }
            LockSupport.parkNanos(BETWEEN_TRIES.toNanos());
        }
        throw new AssertionError("waited " + patience.toSeconds() + " s in vain until " + what, last);
    }
}
