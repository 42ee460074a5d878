package dev.ringway.formats.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.formats.InputException;
import dev.ringway.formats.internal.Numbers;
import dev.ringway.ownership.KeyConsumer;
import dev.ringway.placement.PlacementException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.function.LongConsumer;

/**
 * Streams a keys file in constant memory. A line is a key, taken as bytes, and optionally a tab and a weight. Lines
 * end in LF, CRLF or CR. Empty lines, a byte order mark and a first line of {@code key<tab>heading} are passed over.
 */
public final class KeysFile {
    /** The longest line, in bytes. */
    public static final int MAX_LINE = 1 << 20;

    private static final int CHUNK = 1 << 16;
    private static final int LONGEST_EXACT_DIGITS = 15;
    private static final double MOST_WEIGHT = 1e18;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final String name;
    private final KeyConsumer consumer;
    private final byte[] buffer = new byte[MAX_LINE + CHUNK + Long.BYTES];
    private final Doubts doubts = new Doubts();
    private long line = 1;
    private boolean afterCarriageReturn;
    private boolean started;

    private KeysFile(String name, KeyConsumer consumer) {
        this.name = name;
        this.consumer = consumer;
    }

    /**
     * Gives every key to {@code consumer}, or throws an {@link InputException} that names the line.
     *
     * @param afterChunk told the bytes read so far, each time before more are awaited
     * @return a warning, if the first lines look as if they were meant otherwise
     */
    public static Optional<String> read(String name, InputStream in, KeyConsumer consumer, LongConsumer afterChunk) {
        KeysFile file = new KeysFile(name, consumer);
        try {
            file.readAll(in, afterChunk);
            return file.doubts.warning(name);
        } catch (IOException e) {
            throw InputException.of(name, e);
        } catch (PlacementException e) {
            throw new InputException(name, file.line, String.valueOf(e.getMessage()));
        }
    }

    private void readAll(InputStream in, LongConsumer afterChunk) throws IOException {
        int kept = 0;
        long total = 0;
        for (int read = in.read(buffer, 0, CHUNK); read >= 0; read = in.read(buffer, kept, CHUNK)) {
            int end = kept + read;
            int done = takeLines(end);
            kept = end - done;
            requireWithinLimit(kept);
            System.arraycopy(buffer, done, buffer, 0, kept);
            total += read;
            afterChunk.accept(total);
        }
        buffer[kept] = '\n';
        takeLines(kept + 1);
    }

    // Returns where the unfinished last line starts.
    private int takeLines(int end) {
        buffer[end] = 0; // Stops the scan.
        int start = 0;
        int tab = -1;
        for (int at = nextControl(0); at < end; at = nextControl(at + 1)) {
            byte found = buffer[at];
            if (found == '\t') {
                tab = at;
            } else if (found == '\n' || found == '\r') {
                boolean secondHalf = found == '\n' && afterCarriageReturn && at == start;
                if (at > start) {
                    takeLine(start, tab, at);
                }
                line += secondHalf ? 0 : 1;
                afterCarriageReturn = found == '\r';
                start = at + 1;
                tab = -1;
            }
        }
        return start;
    }

    // Finds the next byte below 14, eight at a time: only such a byte borrows without having its top bit set.
    private int nextControl(int from) {
        for (int at = from; ; at += Long.BYTES) {
            long word = (long) WORDS.get(buffer, at);
            long found = (word - 0x0e0e0e0e0e0e0e0eL) & ~word & 0x8080808080808080L;
            if (found != 0) {
                return at + (Long.numberOfTrailingZeros(found) >>> 3);
            }
        }
    }

    private void takeLine(int lineStart, int tab, int end) {
        requireWithinLimit(end - lineStart);
        int start = lineStart;
        if (!started) {
            started = true;
            start = skipByteOrderMark(lineStart, end);
            if (start == end || isHeader(start, tab, end)) {
                return;
            }
        }
        if (tab == start && end - start == 1) {
            return;
        }
        int length = (tab < 0 ? end : tab) - start;
        if (doubts.wantsMore()) {
            doubts.see(line, new String(buffer, start, length, UTF_8), tab >= 0);
        }
        consumer.accept(buffer, start, length, tab < 0 ? 1 : weight(tab + 1, end));
    }

    private int skipByteOrderMark(int start, int end) {
        int first = (int) (long) WORDS.get(buffer, start);
        if (end - start >= 2 && ((char) first == 0xfeff || (char) first == 0xfffe)) {
            throw new InputException(name, line, "it is UTF-16 text; save it as UTF-8");
        }
        return end - start >= 3 && (first & 0xffffff) == 0xbfbbef ? start + 3 : start;
    }

    private boolean isHeader(int start, int tab, int end) {
        return tab >= 0
                && text(start, tab).matches("(?i)keys?")
                && text(tab + 1, end).matches("\\p{L}.*");
    }

    private double weight(int start, int end) {
        long whole = 0;
        int at = start;
        for (; at < end && buffer[at] >= '0' && buffer[at] <= '9'; at++) {
            whole = whole * 10 + (buffer[at] - '0');
        }
        if (at == end && end > start && end - start <= LONGEST_EXACT_DIGITS) {
            return (double) whole;
        }
        String text = text(start, end);
        double weight = text.isEmpty() ? 1 : Numbers.decimal(text).orElse(Double.NaN);
        if (!(weight <= MOST_WEIGHT)) {
            throw new InputException(
                    name,
                    line,
                    "the weight " + InputException.quote(text) + " after the tab is not a number from 0 to 1e18");
        }
        return weight;
    }

    private String text(int start, int end) {
        return new String(buffer, start, end - start, UTF_8).strip();
    }

    private void requireWithinLimit(int length) {
        if (length > MAX_LINE) {
            throw new InputException(name, line, "the line is longer than " + (MAX_LINE >> 20) + " MiB, the limit");
        }
    }
}
