package dev.ringway.datatypes;

import dev.ringway.datatypes.value.Dump;
import dev.ringway.datatypes.value.Refusal;
import dev.ringway.datatypes.value.Type;
import java.util.Arrays;

/** The commands on keys of any type. */
final class AnyType {
    private AnyType() {}

    static void delete(Arguments arguments, Keyspace keys, Answer answer) {
        int deleted = 0;
        for (int at = 1; at < arguments.count(); at++) {
            byte[] key = arguments.bytes(at);
            if (keys.has(key)) {
                keys.delete(key);
                deleted++;
            }
        }
        answer.integer(deleted);
    }

    static void exists(Arguments arguments, Keyspace keys, Answer answer) {
        int found = 0;
        for (int at = 1; at < arguments.count(); at++) {
            found += keys.has(arguments.bytes(at)) ? 1 : 0;
        }
        answer.integer(found);
    }

    static void type(Arguments arguments, Keyspace keys, Answer answer) {
        Type type = keys.type(arguments.bytes(1));
        answer.status(type == null ? "none" : type.label());
    }

    static void rename(Arguments arguments, Keyspace keys, Answer answer) {
        move(arguments, keys, true);
        answer.ok();
    }

    static void renameIfAbsent(Arguments arguments, Keyspace keys, Answer answer) {
        answer.flag(move(arguments, keys, false));
    }

    private static boolean move(Arguments arguments, Keyspace keys, boolean replace) {
        byte[] source = arguments.bytes(1);
        byte[] target = arguments.bytes(2);
        if (!keys.has(source)) {
            throw new Refusal("ERR no such key");
        }
        return !Arrays.equals(source, target) && duplicate(source, target, keys, replace, true);
    }

    static void copy(Arguments arguments, Keyspace keys, Answer answer) {
        boolean replace = false;
        for (int at = 3; at < arguments.count(); at++) {
            if (arguments.is(at, "replace")) {
                replace = true;
            } else if (!arguments.is(at, "db") || ++at == arguments.count()) {
                throw Refusal.syntax();
            } else if (Numbers.parse(arguments, at) != 0) {
                throw new Refusal("ERR DB index is out of range");
            }
        }
        byte[] source = arguments.bytes(1);
        byte[] target = arguments.bytes(2);
        if (Arrays.equals(source, target)) {
            throw new Refusal("ERR source and destination objects are the same");
        }
        answer.flag(duplicate(source, target, keys, replace, false));
    }

    private static boolean duplicate(byte[] source, byte[] target, Keyspace keys, boolean replace, boolean move) {
        byte[] stored = replace || !keys.has(target) ? keys.any(source) : null;
        if (stored == null) {
            return false;
        }
        long deadline = keys.deadline(source);
        if (move) {
            keys.delete(source); // First, or a value that the transaction wrote would count twice against its limit.
        }
        keys.put(target, stored, deadline);
        return true;
    }

    static void dump(Arguments arguments, Keyspace keys, Answer answer) {
        byte[] stored = keys.any(arguments.bytes(1));
        if (stored == null) {
            answer.nil();
        } else {
            byte[] payload = Dump.of(stored);
            answer.bulk(payload, 0, payload.length);
        }
    }

    static void restore(Arguments arguments, Keyspace keys, Answer answer) {
        boolean replace = false;
        Expiry expiry = Expiry.PX;
        boolean idle = false;
        boolean frequency = false;
        for (int at = 4; at < arguments.count(); at++) {
            boolean hasNext = at + 1 < arguments.count();
            if (arguments.is(at, "replace")) {
                replace = true;
            } else if (arguments.is(at, "absttl")) {
                expiry = Expiry.PXAT;
            } else if (arguments.is(at, "idletime") && hasNext && !frequency) {
                // These two steer eviction, and the store evicts nothing.
                idle = true;
                number(arguments, ++at, Long.MAX_VALUE, "IDLETIME value, must be >= 0");
            } else if (arguments.is(at, "freq") && hasNext && !idle) {
                frequency = true;
                number(arguments, ++at, 255, "FREQ value, must be >= 0 and <= 255");
            } else {
                throw Refusal.syntax();
            }
        }
        byte[] key = arguments.bytes(1);
        if (!replace && keys.has(key)) {
            throw new Refusal("BUSYKEY Target key name already exists.");
        }
        long time = number(arguments, 2, Long.MAX_VALUE, "TTL value, must be >= 0");
        byte[] stored = Dump.restore(arguments.bytes(3));
        keys.put(key, stored, time == 0 ? Keyspace.NO_DEADLINE : expiry.deadline(time, arguments, keys));
        answer.ok();
    }

    private static long number(Arguments arguments, int argument, long most, String complaint) {
        long number = Numbers.parse(arguments, argument);
        if (number < 0 || number > most) {
            throw new Refusal("ERR Invalid " + complaint);
        }
        return number;
    }
}
