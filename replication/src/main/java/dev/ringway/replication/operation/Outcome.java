package dev.ringway.replication.operation;

/** How a task ended: done, unknown, or refused for one of several reasons. A refused task never takes effect. */
public enum Outcome {
    /** Its writes are synced on a quorum, and what it read was current. */
    DONE,
    /** Its write was stamped, and takes effect once or never. It must not be retried on the client's behalf. */
    UNKNOWN,
    /** Another node coordinates the slot, and {@code Replicator.coordinator} names it. */
    MOVED,
    /** The term ended after the task had read and before that was confirmed. It can be retried at once. */
    INTERRUPTED,
    /** The slot has no quorum, or did not get to the task in time. */
    UNAVAILABLE,
    /** Too many tasks are waiting on this node. */
    OVERLOADED,
    /** It would store a value, and the disk of one of the slot's replicas is full. Deletes still work. */
    DISK_FULL,
    /** It is past {@link Operation#MAX_KEY_BYTES} or {@link Operation#MAX_WRITE_BYTES}, or another limit. */
    TOO_LARGE,
    /** It threw, or ran out of memory. It must not be tried on another node, where it would do the same. */
    FAULT;

    public boolean refused() {
        return this != DONE && this != UNKNOWN;
    }
}
