package dev.ringway.membership;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A daemon thread that does one job when it is woken or due, and tries again if it fails. */
public final class Loop implements AutoCloseable {
    public static final Duration UNTIL_WOKEN = Duration.ofDays(1);

    private static final Logger LOG = LoggerFactory.getLogger(Loop.class);
    private static final Duration AFTER_FAILURE = Duration.ofMillis(250);

    private final Semaphore woken = new Semaphore(0);
    private final Thread thread;
    private volatile boolean closed;

    /** One run of the work. */
    public interface Job {
        /** Returns how long it may rest. */
        Duration run();
    }

    /** {@code purpose} completes "cannot", as in "follow the map". */
    public Loop(String purpose, Job job) {
        thread = new Thread(() -> repeat(purpose, job), "ringway-" + purpose.replace(' ', '-'));
        thread.setDaemon(true);
    }

    public void start() {
        thread.start();
    }

    public void wake() {
        woken.release();
    }

    private void repeat(String purpose, Job job) {
        boolean failing = false;
        while (!closed) {
            Duration rest = AFTER_FAILURE;
            try {
                rest = job.run();
                if (failing) {
                    LOG.info("Can {} again", purpose);
                }
                failing = false;
            } catch (RuntimeException e) {
                if (!failing && !closed) {
                    LOG.warn(
                            "Cannot {}, and will keep trying: {}",
                            purpose,
                            e.getMessage() == null ? e : e.getMessage());
                    LOG.debug("The cause", e);
                }
                failing = true;
            } catch (Throwable e) {
                // Jobs run users' listeners. One that fails an assertion or lacks a class must not end the thread.
                if (!failing) {
                    LOG.error("Cannot {}, and will keep trying", purpose, e);
                }
                failing = true;
            }
            try {
                if (woken.tryAcquire(rest.toNanos(), TimeUnit.NANOSECONDS)) {
                    woken.drainPermits();
                }
            } catch (InterruptedException e) {
                // A listener left the flag set. Only close() ends this thread.
            }
        }
    }

    /** Lets a run in progress end by itself: an interrupt would close the channel that it is using. */
    @Override
    public void close() {
        closed = true;
        wake();
    }
}
