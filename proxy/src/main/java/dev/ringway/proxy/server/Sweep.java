package dev.ringway.proxy.server;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * An order to go through a server's keys and delete some.
 *
 * @param keysPerSecond how many to look at; 0 if the keys could be served stale, so that they must go at once
 * @param wanted turns false when there is no point in going on
 */
public record Sweep(Predicate<byte[]> doomed, int keysPerSecond, BooleanSupplier wanted) {
    /** Rests for as long as that many keys are due, and throws if the sweep is no longer wanted. */
    public void pace(int keys) throws IOException {
        rest(keysPerSecond == 0 ? 0 : keys * 1000L / keysPerSecond);
    }

    public void rest(long millis) throws IOException {
        try {
            TimeUnit.MILLISECONDS.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the proxy is stopping");
        }
        if (!wanted.getAsBoolean()) {
            throw new InterruptedIOException("the sweep was called off");
        }
    }
}
