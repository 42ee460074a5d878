package dev.ringway.replication;

/** This disk has lost what it once synced, so it has forgotten promises and must never vote under its id again. */
public final class RolledBackException extends RuntimeException {
    RolledBackException() {
        super("a peer has seen this node's disk further on than it is now, so it was wiped or restored from a copy;"
                + " the node must be replaced by an empty one with a new id");
    }
}
