package dev.ringway.net.resp;

import dev.ringway.net.wire.Bytes;
import dev.ringway.net.wire.ProtocolException;
import java.util.Arrays;

/**
 * Finds the requests in one client's bytes. It goes on where it stopped, so a frame that arrives in pieces is read
 * once. It accepts no frame that Redis refuses: one would end a connection that other clients share.
 */
public final class RequestScanner {
    public static final int INCOMPLETE = -1;
    public static final int MAX_ARGUMENTS = 1 << 21;
    public static final int MAX_INLINE_BYTES = 64 << 10;

    private static final int MOST_DIGITS = 10;
    private static final int MOST_KEPT_BOUNDS = 1 << 10;
    private static final byte[] NOTHING = {};

    private final Request request = new Request();
    private int expected;
    private int found;
    private int scanned;
    private long number;

    /** Returns the request that the last successful scan found. It has no arguments if the line was empty. */
    public Request request() {
        return request;
    }

    /**
     * Looks for the frame that starts at {@code from}. After {@link #INCOMPLETE}, call again with the same frame and
     * more of it; it may have moved.
     *
     * @return the index after the frame, or {@link #INCOMPLETE}
     * @throws ProtocolException if the frame is malformed, or as soon as it declares more than {@code maxBytes}
     */
    public int scan(byte[] bytes, int from, int to, int maxBytes) {
        if (bytes[from] != '*') {
            return scanInline(bytes, from, to);
        }
        int at = from + scanned;
        if (scanned == 0) {
            at = readLength(bytes, from + 1, to, "invalid multibulk length");
            if (at == INCOMPLETE) {
                return INCOMPLETE;
            }
            if (number > MAX_ARGUMENTS) {
                throw new ProtocolException("invalid multibulk length: the limit is " + MAX_ARGUMENTS + " arguments");
            }
            expected = (int) Math.max(0, number);
            found = 0;
        }
        while (found < expected) {
            int next = at == to ? INCOMPLETE : scanArgument(bytes, from, at, to, maxBytes);
            if (next == INCOMPLETE) {
                scanned = at - from;
                return INCOMPLETE;
            }
            at = next;
        }
        scanned = 0;
        if (request.bytes != bytes) {
            request.bytes = bytes;
        }
        request.start = from;
        request.end = at;
        request.count = found;
        return at;
    }

    private int scanArgument(byte[] bytes, int frame, int at, int to, int maxBytes) {
        if (bytes[at] != '$') {
            throw new ProtocolException("expected '$', got '" + (char) (bytes[at] & 0xff) + "'");
        }
        int start = readLength(bytes, at + 1, to, "invalid bulk length");
        if (start == INCOMPLETE) {
            return INCOMPLETE;
        }
        if (number < 0 || start - frame + number > maxBytes) {
            throw new ProtocolException(
                    "invalid bulk length" + (number < 0 ? "" : ": the limit of a request is " + maxBytes + " bytes"));
        }
        if (number + 2 > to - start) {
            return INCOMPLETE;
        }
        int end = start + (int) number;
        if (bytes[end] != '\r' || bytes[end + 1] != '\n') {
            throw new ProtocolException("invalid CRLF in request");
        }
        if (2 * found == request.bounds.length) {
            request.bounds = Arrays.copyOf(request.bounds, 4 * found);
        }
        request.bounds[2 * found] = start - frame;
        request.bounds[2 * found + 1] = end - frame;
        found++;
        return end + 2;
    }

    // Leaves the value in `number`, and returns the index after its line.
    private int readLength(byte[] bytes, int from, int to, String complaint) {
        int first = from < to && bytes[from] == '-' ? from + 1 : from;
        int at = first;
        long value = 0;
        for (int digit; at < to && (digit = bytes[at] - '0') >= 0 && digit <= 9; at++) {
            value = value * 10 + digit;
        }
        if (at - first > MOST_DIGITS || (at < to && bytes[at] != '\r')) {
            throw new ProtocolException(complaint);
        }
        if (at + 2 > to) {
            return INCOMPLETE;
        }
        if (at == first || bytes[at + 1] != '\n' || (bytes[first] == '0' && at - from > 1)) {
            throw new ProtocolException(complaint);
        }
        number = first == from ? value : -value;
        return at + 2;
    }

    private int scanInline(byte[] bytes, int from, int to) {
        int newline = Bytes.indexOf(bytes, from + scanned, to, '\n');
        if ((newline < 0 ? to : newline) - from > MAX_INLINE_BYTES) {
            throw new ProtocolException("too big inline request");
        }
        if (newline < 0) {
            scanned = to - from;
            return INCOMPLETE;
        }
        scanned = 0;
        byte[] frame = InlineCommand.frame(Bytes.text(bytes, from, newline));
        scan(frame, 0, frame.length, Integer.MAX_VALUE);
        return newline + 1;
    }

    /** Lets go of the last request's bytes, so that an idle connection holds little. */
    public void forget() {
        request.bytes = NOTHING;
        if (scanned == 0 && request.bounds.length > MOST_KEPT_BOUNDS) {
            request.bounds = new int[MOST_KEPT_BOUNDS];
        }
    }
}
