package dev.ringway.datatypes;

import static dev.ringway.datatypes.value.Type.CONTENT;
import static dev.ringway.datatypes.value.Type.STRING;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ringway.datatypes.value.Refusal;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The commands on strings and counters. */
final class Strings {
    static final String NOT_A_FLOAT = "ERR value is not a valid float";

    private Strings() {}

    static void get(Arguments arguments, Keyspace keys, Answer answer) {
        show(keys.get(arguments.bytes(1), STRING), answer);
    }

    private static void show(byte @Nullable [] stored, Answer answer) {
        if (stored == null) {
            answer.nil();
        } else {
            answer.bulk(stored, CONTENT, stored.length);
        }
    }

    static void set(Arguments arguments, Keyspace keys, Answer answer) {
        SetOptions options = new SetOptions(arguments, 3, SetOptions.OF_SET);
        long deadline = options.deadline(keys);
        byte[] key = arguments.bytes(1);
        if (options.returnsOld()) {
            show(keys.get(key, STRING), answer);
        }
        boolean allowed = options.allow(key, keys);
        if (allowed && options.keepsDeadline()) {
            keys.update(key, arguments.stored(2));
        } else if (allowed) {
            keys.put(key, arguments.stored(2), deadline);
        }
        if (options.returnsOld()) {
            return;
        }
        if (allowed) {
            answer.ok();
        } else {
            answer.nil();
        }
    }

    /** {@code SETEX} and {@code PSETEX}. */
    static Meaning setExpiring(Expiry expiry) {
        return (arguments, keys, answer) -> {
            long deadline = expiry.positiveDeadline(arguments, 2, keys);
            keys.put(arguments.bytes(1), arguments.stored(3), deadline);
            answer.ok();
        };
    }

    static void getSet(Arguments arguments, Keyspace keys, Answer answer) {
        get(arguments, keys, answer);
        keys.put(arguments.bytes(1), arguments.stored(2), Keyspace.NO_DEADLINE);
    }

    static void getDel(Arguments arguments, Keyspace keys, Answer answer) {
        get(arguments, keys, answer);
        keys.delete(arguments.bytes(1));
    }

    static void getEx(Arguments arguments, Keyspace keys, Answer answer) {
        SetOptions options = new SetOptions(arguments, 2, SetOptions.OF_GETEX);
        byte[] key = arguments.bytes(1);
        long deadline = options.deadline(keys);
        byte[] stored = keys.get(key, STRING);
        show(stored, answer);
        if (stored != null && deadline != Keyspace.NO_DEADLINE) {
            keys.put(key, stored, deadline);
        } else if (options.persists()) {
            Expiry.persist(key, keys);
        }
    }

    static void deleteIfEqual(Arguments arguments, Keyspace keys, Answer answer) {
        byte[] key = arguments.bytes(1);
        boolean equal = holds(key, arguments.bytes(2), keys);
        if (equal) {
            keys.delete(key);
        }
        answer.flag(equal);
    }

    static boolean holds(byte[] key, byte[] expected, Keyspace keys) {
        byte[] stored = keys.get(key, STRING);
        return stored != null && Arrays.equals(stored, CONTENT, stored.length, expected, 0, expected.length);
    }

    static void getMany(Arguments arguments, Keyspace keys, Answer answer) {
        answer.array(arguments.count() - 1);
        for (int at = 1; at < arguments.count(); at++) {
            byte[] key = arguments.bytes(at);
            show(keys.type(key) == STRING ? keys.any(key) : null, answer);
        }
    }

    static void setMany(Arguments arguments, Keyspace keys, Answer answer) {
        requirePairs(arguments);
        putPairs(arguments, 1, arguments.count(), keys, key -> Keyspace.NO_DEADLINE);
        answer.ok();
    }

    /** {@code MSETNX}, and so {@code SETNX}. */
    static void setManyIfAbsent(Arguments arguments, Keyspace keys, Answer answer) {
        requirePairs(arguments);
        for (int at = 1; at < arguments.count(); at += 2) {
            if (keys.has(arguments.bytes(at))) {
                answer.flag(false);
                return;
            }
        }
        putPairs(arguments, 1, arguments.count(), keys, key -> Keyspace.NO_DEADLINE);
        answer.flag(true);
    }

    /** Returns the argument after the last pair of an {@code MSETEX}. */
    static int endOfPairs(Arguments arguments) {
        Refusal badCount = new Refusal("ERR invalid numkeys value or out of range");
        long pairs = Numbers.parse(arguments.text(1), () -> badCount);
        if (pairs < 1 || pairs > Integer.MAX_VALUE) {
            throw badCount;
        }
        if (2 + 2 * pairs > arguments.count()) {
            throw Refusal.syntax();
        }
        return 2 + 2 * (int) pairs;
    }

    static void setManyExpiring(Arguments arguments, Keyspace keys, Answer answer) {
        int end = endOfPairs(arguments);
        SetOptions options = new SetOptions(arguments, end, SetOptions.OF_MSETEX);
        long deadline = options.deadline(keys);
        for (int at = 2; at < end; at += 2) {
            if (!options.allow(arguments.bytes(at), keys)) {
                answer.flag(false);
                return;
            }
        }
        putPairs(arguments, 2, end, keys, key -> options.keepsDeadline() ? keys.deadline(key) : deadline);
        answer.flag(true);
    }

    private static void requirePairs(Arguments arguments) {
        if (arguments.count() % 2 == 0) {
            throw Refusal.arity(arguments.text(0).toLowerCase(Locale.ROOT));
        }
    }

    private static void putPairs(
            Arguments arguments, int from, int to, Keyspace keys, ToLongFunction<byte[]> deadlines) {
        // All values first, since one may be refused for its size.
        byte[][] values = new byte[(to - from) / 2][];
        Arrays.setAll(values, pair -> arguments.stored(from + 2 * pair + 1));
        for (int pair = 0; pair < values.length; pair++) {
            byte[] key = arguments.bytes(from + 2 * pair);
            keys.put(key, values[pair], deadlines.applyAsLong(key));
        }
    }

    static void length(Arguments arguments, Keyspace keys, Answer answer) {
        answer.integer(keys.length(arguments.bytes(1), STRING));
    }

    private static int lengthOf(byte @Nullable [] stored) {
        return stored == null ? 0 : stored.length - CONTENT;
    }

    static void append(Arguments arguments, Keyspace keys, Answer answer) {
        byte[] key = arguments.bytes(1);
        overwrite(key, keys.length(key, STRING), arguments.bytes(2), keys, answer);
    }

    static void setRange(Arguments arguments, Keyspace keys, Answer answer) {
        long offset = Numbers.parse(arguments, 2);
        if (offset < 0) {
            throw new Refusal("ERR offset is out of range");
        }
        byte[] patch = arguments.bytes(3);
        if (patch.length == 0) {
            length(arguments, keys, answer);
        } else {
            overwrite(arguments.bytes(1), Math.min(offset, Integer.MAX_VALUE), patch, keys, answer);
        }
    }

    private static void overwrite(byte[] key, long offset, byte[] patch, Keyspace keys, Answer answer) {
        byte[] old = keys.get(key, STRING);
        byte[] stored = STRING.allocate(Math.max(lengthOf(old), offset + patch.length));
        if (old != null) {
            System.arraycopy(old, 0, stored, 0, old.length);
        }
        System.arraycopy(patch, 0, stored, CONTENT + (int) offset, patch.length);
        keys.update(key, stored);
        answer.integer(lengthOf(stored));
    }

    static void getRange(Arguments arguments, Keyspace keys, Answer answer) {
        long start = Numbers.parse(arguments, 2);
        long end = Numbers.parse(arguments, 3);
        byte[] stored = keys.get(arguments.bytes(1), STRING);
        int length = lengthOf(stored);
        long first = Math.max(0, start < 0 ? length + start : start);
        long last = Math.min(length - 1L, Math.max(0, end < 0 ? length + end : end));
        if (stored == null || first > last || (start < 0 && start > end)) {
            answer.bulk("");
        } else {
            answer.bulk(stored, CONTENT + (int) first, CONTENT + (int) last + 1);
        }
    }

    /** {@code INCR} and {@code INCRBY}. */
    static void increment(Arguments arguments, Keyspace keys, Answer answer) {
        add(arguments.bytes(1), step(arguments), keys, answer);
    }

    static void decrement(Arguments arguments, Keyspace keys, Answer answer) {
        long step = step(arguments);
        if (step == Long.MIN_VALUE) {
            throw new Refusal("ERR decrement would overflow");
        }
        add(arguments.bytes(1), -step, keys, answer);
    }

    private static long step(Arguments arguments) {
        return arguments.count() == 2 ? 1 : Numbers.parse(arguments, 2);
    }

    private static void add(byte[] key, long step, Keyspace keys, Answer answer) {
        byte[] old = keys.get(key, STRING);
        long sum = Numbers.add(old == null ? 0 : Numbers.parse(text(old), Refusal::notAnInteger), step);
        keys.update(key, stored(Long.toString(sum)));
        answer.integer(sum);
    }

    static void incrementByFloat(Arguments arguments, Keyspace keys, Answer answer) {
        byte[] key = arguments.bytes(1);
        byte[] old = keys.get(key, STRING);
        String sum = (old == null ? LongDouble.ZERO : LongDouble.parse(text(old), NOT_A_FLOAT))
                .plus(LongDouble.parse(arguments.text(2), NOT_A_FLOAT));
        answer.bulk(sum);
        keys.update(key, stored(sum));
    }

    static String text(byte[] stored) {
        return new String(stored, CONTENT, stored.length - CONTENT, ISO_8859_1);
    }

    private static byte[] stored(String text) {
        return STRING.store(text.getBytes(ISO_8859_1), 0, text.length());
    }
}
