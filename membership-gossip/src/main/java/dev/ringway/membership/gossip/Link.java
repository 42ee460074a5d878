package dev.ringway.membership.gossip;

import java.util.function.Consumer;

/**
 * Carries gossip's messages between processes. They may be lost, repeated or reordered. A link must deliver only what a
 * trusted peer sent, because a forged map would be believed. Thread-safe.
 */
public interface Link extends AutoCloseable {
    /** The size of the largest message. A larger map is not spread. */
    int MAX_MESSAGE = 16 << 20;

    /** Returns the {@code host:port} at which the others reach this process. */
    String address();

    /** Starts to pass on what arrives. The receiver does not block, and may be called on any thread. */
    void listen(Consumer<byte[]> receiver);

    /** Sends a message or drops it, and never blocks. */
    void send(String address, byte[] message);

    @Override
    void close();
}
