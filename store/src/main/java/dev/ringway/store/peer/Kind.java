package dev.ringway.store.peer;

/** What a frame between members carries. Its place in this list is its number on the wire, so add only at the end. */
public enum Kind {
    HANDSHAKE,
    /** Why the other side is about to close, in words. */
    REFUSAL,
    /** The sender is stopping: it has answered every job that it ran, and runs no more. */
    FAREWELL,
    /** The sender's monotonic clock. */
    PULSE,
    /** A message of the replication protocol. */
    PROTOCOL,
    /** A job for the receiver to coordinate. */
    FORWARD,
    /** How a forwarded job ended. */
    RESULT,
    GOSSIP,
    /** Asks for {@link #VITALS}. */
    VITALS_WANTED,
    /** What the sender says of itself, as the text of {@code INFO ringway}. */
    VITALS,
    /** Where the sender listens for cluster clients, as {@code host:port}. */
    CLUSTER_ADDRESS
}
