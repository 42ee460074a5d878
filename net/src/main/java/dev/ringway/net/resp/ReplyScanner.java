package dev.ringway.net.resp;

import dev.ringway.net.wire.Bytes;
import dev.ringway.net.wire.ProtocolException;

/**
 * Finds where a server's replies end, in RESP2 and RESP3. It counts the values still due and keeps no stack, so depth
 * costs nothing. It goes on where it stopped, so a reply that arrives in pieces is read once.
 */
public final class ReplyScanner {
    public static final int INCOMPLETE = -1;

    private long due = 1;
    private int scanned;

    /**
     * Looks for the end of the reply that starts at {@code from}. After {@link #INCOMPLETE}, call again with the same
     * reply and more of it; it may have moved.
     *
     * @return the index after the reply, or {@link #INCOMPLETE}
     * @throws ProtocolException if the bytes are not RESP
     */
    public int scan(byte[] bytes, int from, int to) {
        int at = from + scanned;
        long left = due;
        while (left > 0) {
            int newline = Bytes.indexOf(bytes, at, to, '\n');
            if (newline < 0) {
                break;
            }
            long next = newline + 1L;
            switch (bytes[at]) {
                case '+', '-', ':', '_', ',', '#', '(' -> {}
                case '$', '=', '!' -> {
                    int length = length(bytes, at + 1, newline - 1);
                    next += length < 0 ? 0 : length + 2L;
                }
                case '*', '~', '>' -> left += Math.max(0, length(bytes, at + 1, newline - 1));
                case '%' -> left += 2L * Math.max(0, length(bytes, at + 1, newline - 1));
                case '|' -> left += 2L * Math.max(0, length(bytes, at + 1, newline - 1)) + 1;
                default -> throw new ProtocolException("the reply is not in the Redis protocol");
            }
            if (next > to) {
                break;
            }
            at = (int) next;
            left--;
        }
        due = left == 0 ? 1 : left;
        scanned = left == 0 ? 0 : at - from;
        return left == 0 ? at : INCOMPLETE;
    }

    /** Returns the length or count written from {@code from} up to {@code to}, which is -1 for a null. */
    static int length(byte[] bytes, int from, int to) {
        if (to - from == 2 && bytes[from] == '-' && bytes[from + 1] == '1') {
            return -1;
        }
        long value = to > from ? 0 : Long.MAX_VALUE;
        for (int at = from; at < to && value <= Integer.MAX_VALUE; at++) {
            int digit = bytes[at] - '0';
            value = digit < 0 || digit > 9 ? Long.MAX_VALUE : value * 10 + digit;
        }
        if (value > Integer.MAX_VALUE) {
            throw new ProtocolException("the reply has an invalid length");
        }
        return (int) value;
    }
}
