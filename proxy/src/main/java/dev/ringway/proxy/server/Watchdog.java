package dev.ringway.proxy.server;

import dev.ringway.net.transport.Loop;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/**
 * Times a link's silence. It adds up looks rather than reading the clock, so that a pause of the proxy itself is not
 * blamed on the server.
 */
final class Watchdog {
    private static final int LOOKS_PER_TIMEOUT = 8;
    private static final int MOST_MILLIS_BETWEEN_LOOKS = 100;

    private final Loop loop;
    private final IntSupplier patience;
    private final BooleanSupplier awaiting;
    private final Runnable timedOut;
    private boolean watching;
    private long silentMillis;

    /** {@code patience} is in milliseconds, and {@code awaiting} says whether the server owes anything. */
    Watchdog(Loop loop, IntSupplier patience, BooleanSupplier awaiting, Runnable timedOut) {
        this.loop = loop;
        this.patience = patience;
        this.awaiting = awaiting;
        this.timedOut = timedOut;
    }

    /** Starts to count, unless it is counting. */
    void start() {
        if (!watching) {
            watching = true;
            silentMillis = 0;
            lookLater();
        }
    }

    void progress() {
        silentMillis = 0;
    }

    private void lookLater() {
        int millis = Math.max(1, Math.min(MOST_MILLIS_BETWEEN_LOOKS, patience.getAsInt() / LOOKS_PER_TIMEOUT));
        loop.schedule(millis, () -> look(millis));
    }

    private void look(int millis) {
        if (!awaiting.getAsBoolean()) {
            watching = false;
        } else if (silentMillis >= patience.getAsInt()) {
            timedOut.run();
        } else {
            silentMillis += millis;
            lookLater();
        }
    }
}
