package dev.ringway.net.frontend;

/**
 * How far one client may run ahead: in requests that are unanswered, and in replies that it has not read.
 *
 * <p>A slow reader is simply made to wait. But many clients write a whole pipeline before they read any of it, and
 * would wait for ever. So while a client reads nothing its allowance doubles, up to the limit, where it is cut off.
 */
final class Window {
    static final long LOOK_MILLIS = 50;

    private static final int MOST_REQUESTS = 1024;
    private static final long MOST_REQUEST_BYTES = 1 << 20;
    private static final long MOST_EXPECTED_BYTES = 8 << 20;
    private static final long LEAST_ALLOWANCE = 1 << 20;
    private static final long PATIENCE_MILLIS = 3000;

    private int requests;
    private long requestBytes;
    // Leaps to a large reply and sinks slowly. It starts high, as nothing is known of the first replies.
    private long typicalReply = 256 << 10;
    private long allowance = LEAST_ALLOWANCE;
    private long stuckMillis;

    boolean isOpen(long unreadBytes) {
        return requests < MOST_REQUESTS
                && requestBytes < MOST_REQUEST_BYTES
                && requests * typicalReply < MOST_EXPECTED_BYTES
                && allows(unreadBytes);
    }

    int unanswered() {
        return requests;
    }

    boolean allows(long unreadBytes) {
        return unreadBytes < allowance;
    }

    boolean isBlockedBy(long unreadBytes) {
        if (unreadBytes == 0) {
            allowance = LEAST_ALLOWANCE;
            stuckMillis = 0;
        }
        return unreadBytes >= allowance;
    }

    void started(int bytes) {
        requests++;
        requestBytes += bytes;
    }

    void answered(int bytes) {
        requests--;
        requestBytes -= bytes;
    }

    void expect(long replyBytes) {
        typicalReply = Math.max(replyBytes, typicalReply);
    }

    void expectLess() {
        typicalReply -= typicalReply >> 3;
    }

    /** Takes the unread bytes before and after {@link #LOOK_MILLIS}. Returns false if the client must go. */
    boolean lookAtReader(long before, long now, long limit) {
        if (now < before || now < allowance) {
            stuckMillis = 0;
        } else if (allowance < limit) {
            allowance = Math.min(limit, 2 * allowance);
        } else {
            stuckMillis += LOOK_MILLIS;
        }
        return stuckMillis < PATIENCE_MILLIS;
    }
}
