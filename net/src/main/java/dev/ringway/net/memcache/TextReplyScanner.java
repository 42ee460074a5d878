package dev.ringway.net.memcache;

import dev.ringway.net.wire.Bytes;
import dev.ringway.net.wire.ProtocolException;

/** Finds where memcached's replies end. One is a line, a meta value, or any number of items and a last line. */
public final class TextReplyScanner {
    public static final int INCOMPLETE = -1;

    private int scanned;

    /**
     * Looks for the end of the reply that starts at {@code from}. After {@link #INCOMPLETE}, call again with the same
     * reply and more of it; it may have moved.
     *
     * @throws ProtocolException if a value's length cannot be read
     */
    public int scan(byte[] bytes, int from, int to) {
        for (int at = from + scanned; ; ) {
            int next = endOfItem(bytes, at, to);
            if (next == INCOMPLETE || !isItem(bytes, at, next)) {
                scanned = next == INCOMPLETE ? at - from : 0;
                return next;
            }
            at = next;
        }
    }

    /** Returns whether a {@code VALUE} line starts at {@code from}. */
    public static boolean isItem(byte[] bytes, int from, int to) {
        return Bytes.startsWith(bytes, from, to, "VALUE ");
    }

    /** Returns the index after the line at {@code from} and any data that it announces, or {@link #INCOMPLETE}. */
    public static int endOfItem(byte[] bytes, int from, int to) {
        int newline = Bytes.indexOf(bytes, from, to, '\n');
        if (newline < 0) {
            return INCOMPLETE;
        }
        int spaces = isItem(bytes, from, newline) ? 3 : Bytes.startsWith(bytes, from, newline, "VA ") ? 1 : 0;
        if (spaces == 0) {
            return newline + 1;
        }
        int at = from;
        while (spaces > 0 && at < newline) {
            spaces -= bytes[at++] == ' ' ? 1 : 0;
        }
        int first = at;
        long length = 0;
        while (bytes[at] >= '0' && bytes[at] <= '9' && length <= Integer.MAX_VALUE) {
            length = length * 10 + bytes[at++] - '0';
        }
        if (at == first || length > Integer.MAX_VALUE) {
            throw new ProtocolException("the reply has an invalid length");
        }
        long end = newline + 1 + length + 2;
        return end > to ? INCOMPLETE : (int) end;
    }
}
