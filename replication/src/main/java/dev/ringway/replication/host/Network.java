package dev.ringway.replication.host;

/** Carries messages between members. It may lose, delay, repeat and reorder them, but never changes one. */
@FunctionalInterface
public interface Network {
    /** No message is longer. */
    int MAX_MESSAGE_BYTES = 32 << 20;

    /**
     * Sends the first {@code length} bytes, which are valid only during the call. It must not block: if the member is
     * unknown, unreachable or far behind, it drops the message.
     */
    void send(long member, byte[] bytes, int length);

    /** Returns whether earlier messages to the member still wait to leave, so that to repeat one would only add to them. */
    default boolean isCongested(long member) {
        return false;
    }
}
