package dev.ringway.datatypes;

import dev.ringway.datatypes.value.Refusal;
import java.util.Locale;

/** The four ways to give a deadline, each named as its option of {@code SET}, and the commands about deadlines. */
enum Expiry {
    EX(1000, true),
    PX(1, true),
    EXAT(1000, false),
    PXAT(1, false);

    final String word = name().toLowerCase(Locale.ROOT);
    private final int millis;
    private final boolean relative;

    Expiry(int millis, boolean relative) {
        this.millis = millis;
        this.relative = relative;
    }

    /** Reads the deadline of a command that stores a value, for which the amount must be above 0. */
    long positiveDeadline(Arguments arguments, int argument, Keyspace keys) {
        long amount = Numbers.parse(arguments, argument);
        if (amount <= 0) {
            throw invalid(arguments);
        }
        return deadline(amount, arguments, keys);
    }

    /** Any time before 1970 comes out as its first millisecond, because 0 would mean no deadline. */
    long deadline(long amount, Arguments arguments, Keyspace keys) {
        try {
            return Math.max(1, Math.addExact(Math.multiplyExact(amount, millis), relative ? keys.now() : 0));
        } catch (ArithmeticException e) {
            throw invalid(arguments);
        }
    }

    private static Refusal invalid(Arguments arguments) {
        return new Refusal("ERR invalid expire time in '" + arguments.text(0).toLowerCase(Locale.ROOT) + "' command");
    }

    /** {@code EXPIRE} and its kin. */
    void expire(Arguments arguments, Keyspace keys, Answer answer) {
        Conditions conditions = new Conditions(arguments);
        long deadline = deadline(Numbers.parse(arguments, 2), arguments, keys);
        byte[] key = arguments.bytes(1);
        byte[] stored = keys.any(key);
        if (stored != null && conditions.allow(keys.deadline(key), deadline)) {
            keys.put(key, stored, deadline);
            answer.flag(true);
        } else {
            answer.flag(false);
        }
    }

    /** {@code TTL} and its kin. */
    void report(Arguments arguments, Keyspace keys, Answer answer) {
        byte[] key = arguments.bytes(1);
        long deadline = keys.deadline(key);
        if (deadline == Keyspace.NO_DEADLINE) {
            answer.integer(keys.has(key) ? -1 : -2);
        } else {
            long span = Math.max(0, deadline - (relative ? keys.now() : 0));
            answer.integer(Long.divideUnsigned(span + millis / 2, millis));
        }
    }

    static void persist(Arguments arguments, Keyspace keys, Answer answer) {
        answer.flag(persist(arguments.bytes(1), keys));
    }

    static boolean persist(byte[] key, Keyspace keys) {
        byte[] stored = keys.any(key);
        if (stored == null || keys.deadline(key) == Keyspace.NO_DEADLINE) {
            return false;
        }
        keys.put(key, stored, Keyspace.NO_DEADLINE);
        return true;
    }

    private static final class Conditions {
        private boolean none;
        private boolean some;
        private boolean greater;
        private boolean less;

        Conditions(Arguments arguments) {
            for (int at = 3; at < arguments.count(); at++) {
                switch (arguments.text(at).toLowerCase(Locale.ROOT)) {
                    case "nx" -> none = true;
                    case "xx" -> some = true;
                    case "gt" -> greater = true;
                    case "lt" -> less = true;
                    default -> throw new Refusal("ERR Unsupported option " + arguments.text(at));
                }
            }
            if (none && (some || greater || less)) {
                throw new Refusal("ERR NX and XX, GT or LT options at the same time are not compatible");
            }
            if (greater && less) {
                throw new Refusal("ERR GT and LT options at the same time are not compatible");
            }
        }

        boolean allow(long old, long next) {
            return old == Keyspace.NO_DEADLINE
                    ? !some && !greater
                    : !none && (!greater || next > old) && (!less || next < old);
        }
    }
}
