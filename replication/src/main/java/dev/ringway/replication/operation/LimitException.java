package dev.ringway.replication.operation;

/** Stops a running operation that has passed a limit. It writes nothing, and ends as {@link Outcome#TOO_LARGE}. */
public final class LimitException extends RuntimeException {
    public LimitException() {
        super(null, null, false, false);
    }
}
