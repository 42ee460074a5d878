package dev.ringway.net.frontend;

/**
 * What one listener allows its clients.
 *
 * @param connections how many at once; one more is told so and closed
 * @param requestBytes the size of a request with all its values
 * @param unreadBytes the replies that may wait for a client that does not read
 */
public record Limits(int connections, int requestBytes, long unreadBytes) {
    public static final Limits DEFAULT = new Limits(10_000, 64 << 20, 128 << 20);
}
