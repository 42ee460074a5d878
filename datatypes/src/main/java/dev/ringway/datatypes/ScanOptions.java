package dev.ringway.datatypes;

import dev.ringway.datatypes.value.Refusal;
import java.util.List;
import java.util.Locale;

/**
 * The options of {@code SCAN} and {@code HSCAN}.
 *
 * @param type the name of the only type wanted, or empty for all
 */
public record ScanOptions(Glob pattern, long count, String type, boolean withValues) {
    private static final int DEFAULT_COUNT = 10;
    private static final List<String> TYPES = List.of("string", "list", "set", "zset", "hash", "stream");

    public static ScanOptions ofKeys(Arguments arguments) {
        return read(arguments, false);
    }

    static ScanOptions ofHash(Arguments arguments) {
        return read(arguments, true);
    }

    /** Returns a cursor, which is unsigned. */
    public static long cursor(Arguments arguments, int argument) {
        try {
            return Long.parseUnsignedLong(arguments.text(argument).stripLeading());
        } catch (NumberFormatException e) {
            throw new Refusal("ERR invalid cursor");
        }
    }

    private static ScanOptions read(Arguments arguments, boolean ofHash) {
        Glob pattern = Glob.ALL;
        long count = DEFAULT_COUNT;
        String type = "";
        boolean withValues = true;
        for (int at = ofHash ? 3 : 2; at < arguments.count(); at++) {
            boolean hasNext = at + 1 < arguments.count();
            if (hasNext && arguments.is(at, "count")) {
                count = Numbers.parse(arguments, ++at);
                if (count < 1) {
                    throw Refusal.syntax();
                }
            } else if (hasNext && arguments.is(at, "match")) {
                pattern = new Glob(arguments.text(++at));
            } else if (hasNext && !ofHash && arguments.is(at, "type")) {
                type = arguments.text(++at).toLowerCase(Locale.ROOT);
                if (!TYPES.contains(type)) {
                    throw new Refusal("ERR unknown type name '" + arguments.text(at) + "'");
                }
            } else if (arguments.is(at, "novalues")) {
                if (!ofHash) {
                    throw new Refusal("ERR NOVALUES option can only be used in HSCAN");
                }
                withValues = false;
            } else {
                throw Refusal.syntax();
            }
        }
        return new ScanOptions(pattern, count, type, withValues);
    }
}
