package dev.ringway.replication.operation;

/** Something to do in one slot. One client's {@link Operation}s in a slot start in the order of submission. */
public sealed interface Task permits Operation, Scan {
    int slot();

    /**
     * Called exactly once for each submission, from {@code Replicator.flush}. What the task worked out may be shown
     * only if the outcome is {@link Outcome#DONE}. It may submit tasks, this one included.
     */
    void finish(Outcome outcome);
}
