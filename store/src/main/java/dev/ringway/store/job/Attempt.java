package dev.ringway.store.job;

import dev.ringway.replication.operation.Outcome;

/** Whoever waits for one try at a job. */
public interface Attempt {
    byte[] NO_REPLY = {};

    /** Is asked just before the job takes effect. If not, it ends as {@link Outcome#INTERRUPTED}. */
    default boolean mayRun() {
        return true;
    }

    /** Is called once. The reply is empty unless the outcome is {@link Outcome#DONE}. */
    void ended(Outcome outcome, byte[] reply);
}
