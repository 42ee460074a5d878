package dev.ringway.net.memcache;

import dev.ringway.net.wire.Bytes;
import dev.ringway.net.wire.ProtocolException;
import java.util.Arrays;

/**
 * Finds the requests in one client's bytes, and checks them. memcached runs the data of a storage command that it
 * refuses as further commands, which on a shared connection would give one client another's replies.
 */
public final class TextRequestScanner {
    public static final int INCOMPLETE = -1;
    public static final int MAX_KEY_BYTES = 250;

    private static final String BAD_FORMAT = "CLIENT_ERROR bad command line format";
    private static final int LONGEST_LINE = 1000;
    private static final int LONGEST_RETRIEVAL = 4 << 20;
    private static final int MOST_META_WORDS = 18;
    private static final int MOST_KEPT_BOUNDS = 1 << 10;
    private static final byte BINARY_MAGIC = (byte) 0x80;
    private static final byte[] NOTHING = {};

    private final TextRequest request = new TextRequest();
    private int scanned;
    private int needed;

    public TextRequest request() {
        return request;
    }

    /**
     * Looks for the request that starts at {@code from}. After {@link #INCOMPLETE}, call again with the same request
     * and more of it; it may have moved.
     *
     * @return the index after the request, or {@link #INCOMPLETE}
     * @throws ProtocolException with a whole error line, if the request is too large to pass over
     */
    public int scan(byte[] bytes, int from, int to, int maxBytes) {
        if (to - from < needed) {
            return INCOMPLETE;
        }
        if (bytes[from] == BINARY_MAGIC) {
            throw new ProtocolException("CLIENT_ERROR the binary protocol is not supported; use the text protocol");
        }
        int newline = Bytes.indexOf(bytes, from + scanned, to, '\n');
        int length = (newline < 0 ? to : newline) - from;
        if (length > LONGEST_LINE && (bytes[from] != 'g' || length > Math.min(maxBytes, LONGEST_RETRIEVAL))) {
            throw new ProtocolException("CLIENT_ERROR line too long");
        }
        scanned = newline < 0 ? length : 0;
        if (newline < 0) {
            return INCOMPLETE;
        }
        split(bytes, from, newline);
        if (isHttp()) {
            throw new ProtocolException("CLIENT_ERROR this port speaks the memcached protocol, not HTTP");
        }
        long data = dataBytes();
        if (data > maxBytes) {
            throw new ProtocolException("SERVER_ERROR object too large for cache");
        }
        int size = length + 1 + (data < 0 ? 0 : (int) data + 2);
        needed = size > to - from ? size : 0;
        if (needed > 0) {
            return INCOMPLETE;
        }
        request.end = from + size;
        check(data >= 0);
        return request.end;
    }

    private void split(byte[] bytes, int from, int newline) {
        int end = newline > from && bytes[newline - 1] == '\r' ? newline - 1 : newline;
        int[] bounds = request.bounds;
        int count = 0;
        boolean plain = true;
        boolean tidy = end < newline;
        for (int at = from; at <= end; at++) {
            int start = at;
            for (byte next; at < end && (next = bytes[at]) != ' '; at++) {
                plain &= next != 0 && next != '\r';
            }
            if (at == start) {
                tidy = false;
                continue;
            }
            if (2 * count == bounds.length) {
                bounds = Arrays.copyOf(bounds, 4 * count);
                request.bounds = bounds;
            }
            bounds[2 * count] = start;
            bounds[2 * count++ + 1] = at;
        }
        request.bytes = bytes;
        request.start = from;
        request.lineEnd = newline + 1;
        request.count = count;
        request.verb = count == 0 ? Verb.UNKNOWN : Verb.named(bytes, bounds[0], bounds[1]);
        request.verbatim = tidy;
        request.quiet = false;
        request.fault = plain && (end - from <= LONGEST_LINE || request.verb.retrieves()) ? null : BAD_FORMAT;
    }

    // A web page can make a browser post to this port, with commands in the body.
    private boolean isHttp() {
        int last = request.count - 1;
        return request.verb == Verb.UNKNOWN
                && last >= 0
                && (Bytes.startsWith(request.bytes, request.start(last), request.end(last), "HTTP/")
                        || request.text(0).equalsIgnoreCase("host:"));
    }

    // Data is passed over even after a faulty line, as long as its length can be read.
    private long dataBytes() {
        int word = request.verb.words.indexOf('b') + 1;
        if (word == 0
                || word >= request.count
                || !isNumber(request.start(word), request.end(word), "999999999999999999")) {
            return -1;
        }
        long length = 0;
        for (int at = request.start(word); at < request.end(word); at++) {
            length = length * 10 + request.bytes[at] - '0';
        }
        return length;
    }

    private void check(boolean hasData) {
        Verb verb = request.verb;
        int fixed = verb.words.length() + 1;
        dropQuietWords(fixed);
        if (verb == Verb.DELETE && request.count == 3 && request.text(2).equals("0")) {
            drop(2); // A time to hold the key, of which only 0 is still allowed.
        }
        if (verb == Verb.UNKNOWN || request.count < fixed || (verb.rest == ' ' && request.count > fixed + 1)) {
            request.fault = "ERROR";
        } else if (verb.rest == ' ' && request.count > fixed) {
            request.fault = BAD_FORMAT;
        } else if (verb.isMeta() && request.count > MOST_META_WORDS) {
            request.fault = "CLIENT_ERROR options flags too long";
        }
        for (int word = 1; word < request.count && request.fault == null; word++) {
            checkWord(word, word < fixed ? verb.words.charAt(word - 1) : verb.rest);
        }
        byte[] bytes = request.bytes;
        if (request.fault == null && hasData && (bytes[request.end - 2] != '\r' || bytes[request.end - 1] != '\n')) {
            request.fault = "CLIENT_ERROR bad data chunk";
        }
    }

    private void dropQuietWords(int fixed) {
        for (int word = request.count - 1; word >= fixed && !request.verb.retrieves(); word--) {
            boolean quiet = request.verb.isMeta()
                    ? request.bytes[request.start(word)] == 'q'
                    : word == request.count - 1 && request.text(word).equals("noreply");
            if (quiet) {
                request.quiet = true;
                drop(word);
            }
        }
    }

    private void drop(int word) {
        request.count--;
        request.verbatim = false;
        System.arraycopy(request.bounds, 2 * word + 2, request.bounds, 2 * word, 2 * (request.count - word));
    }

    private void checkWord(int word, char kind) {
        int from = request.start(word);
        int to = request.end(word);
        boolean valid = switch (kind) {
            case 'k', '+' -> to - from <= MAX_KEY_BYTES && (request.flag('b') == 0 || isBase64(word));
            case 'f' -> isNumber(from, to, "4294967295");
            case 'b' -> isNumber(from, to, "2147483645");
            case 'n' -> isNumber(from, to, "18446744073709551615");
            case 'e', '*' -> request.startOfExpiry(word) < 0 || isTime(request.startOfExpiry(word), to);
            default -> true;
        };
        if (!valid) {
            request.fault = switch (request.verb) {
                case INCR, DECR -> word == 2 ? "CLIENT_ERROR invalid numeric delta argument" : BAD_FORMAT;
                case TOUCH, GAT, GATS -> kind == 'e' ? "CLIENT_ERROR invalid exptime argument" : BAD_FORMAT;
                default -> BAD_FORMAT;
            };
        }
    }

    private boolean isBase64(int word) {
        try {
            return (request.end(word) - request.start(word)) % 4 == 0 && request.key(word).length > 0;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    // memcached reads any 64-bit number here, and keeps 32 bits of it.
    private boolean isTime(int from, int to) {
        return isNumber(from < to && request.bytes[from] == '-' ? from + 1 : from, to, "9223372036854775806");
    }

    private boolean isNumber(int from, int to, String most) {
        for (int at = from; at < to; at++) {
            if (request.bytes[at] < '0' || request.bytes[at] > '9') {
                return false;
            }
        }
        return to - from == most.length()
                ? Bytes.text(request.bytes, from, to).compareTo(most) <= 0
                : to > from && to - from < most.length();
    }

    /** Lets go of the last request's bytes, so that an idle connection holds little. */
    public void forget() {
        request.bytes = NOTHING;
        if (request.bounds.length > MOST_KEPT_BOUNDS) {
            request.bounds = new int[MOST_KEPT_BOUNDS];
        }
    }
}
