package dev.ringway.datatypes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ringway.datatypes.value.Fields;
import dev.ringway.datatypes.value.Fields.Field;
import dev.ringway.datatypes.value.Refusal;
import dev.ringway.datatypes.value.Type;
import java.util.Arrays;
import java.util.Locale;

/** The commands on named fields of a hash. */
final class Hashes {
    private Hashes() {}

    /** Finds the fields that every {@code step}th argument names, from {@code first} on. */
    private static Fields find(Arguments arguments, Keyspace keys, int first, int step) {
        byte[][] names = new byte[(arguments.count() - first) / step][];
        Arrays.setAll(names, at -> arguments.bytes(first + at * step));
        return new Fields(keys.get(arguments.bytes(1), Type.HASH), names);
    }

    private static Fields findOne(Arguments arguments, Keyspace keys) {
        return new Fields(keys.get(arguments.bytes(1), Type.HASH), arguments.bytes(2));
    }

    private static void save(Arguments arguments, Keyspace keys, Fields fields) {
        byte[] stored = fields.stored();
        if (stored == null) {
            keys.delete(arguments.bytes(1));
        } else {
            keys.update(arguments.bytes(1), stored);
        }
    }

    private static void show(Field field, Answer answer) {
        if (field.exists()) {
            field.show(answer);
        } else {
            answer.nil();
        }
    }

    /** {@code HSET} and {@code HMSET}. */
    static void set(Arguments arguments, Keyspace keys, Answer answer) {
        if (arguments.count() % 2 == 1) {
            throw Refusal.arity(arguments.text(0).toLowerCase(Locale.ROOT));
        }
        Fields fields = find(arguments, keys, 2, 2);
        int added = 0;
        int at = 1;
        for (Field field : fields.all()) {
            at += 2;
            added += field.set(arguments.bytes(at)) ? 0 : 1;
        }
        save(arguments, keys, fields);
        if (arguments.is(0, "hmset")) {
            answer.ok();
        } else {
            answer.integer(added);
        }
    }

    static void setIfAbsent(Arguments arguments, Keyspace keys, Answer answer) {
        Fields fields = findOne(arguments, keys);
        boolean absent = !fields.first().exists();
        if (absent) {
            fields.first().set(arguments.bytes(3));
            save(arguments, keys, fields);
        }
        answer.flag(absent);
    }

    static void get(Arguments arguments, Keyspace keys, Answer answer) {
        show(findOne(arguments, keys).first(), answer);
    }

    static void exists(Arguments arguments, Keyspace keys, Answer answer) {
        answer.flag(findOne(arguments, keys).first().exists());
    }

    static void valueLength(Arguments arguments, Keyspace keys, Answer answer) {
        answer.integer(findOne(arguments, keys).first().textOr("").length());
    }

    static void getMany(Arguments arguments, Keyspace keys, Answer answer) {
        Fields fields = find(arguments, keys, 2, 1);
        answer.array(fields.all().size());
        fields.all().forEach(field -> show(field, answer));
    }

    static void delete(Arguments arguments, Keyspace keys, Answer answer) {
        Fields fields = find(arguments, keys, 2, 1);
        int removed = 0;
        for (Field field : fields.all()) {
            removed += field.set(null) ? 1 : 0;
        }
        if (removed > 0) {
            save(arguments, keys, fields);
        }
        answer.integer(removed);
    }

    static void getDel(Arguments arguments, Keyspace keys, Answer answer) {
        if (!arguments.is(2, "fields")) {
            throw Refusal.syntax();
        }
        if (Numbers.parse(arguments, 3) != arguments.count() - 4) {
            throw new Refusal("ERR numfields should be greater than 0 and match the provided number of fields");
        }
        Fields fields = find(arguments, keys, 4, 1);
        answer.array(fields.all().size());
        boolean removed = false;
        for (Field field : fields.all()) {
            show(field, answer);
            removed |= field.set(null);
        }
        if (removed) {
            save(arguments, keys, fields);
        }
    }

    static void increment(Arguments arguments, Keyspace keys, Answer answer) {
        long step = Numbers.parse(arguments, 3);
        Fields fields = findOne(arguments, keys);
        long old = Numbers.parse(fields.first().textOr("0"), () -> new Refusal("ERR hash value is not an integer"));
        long sum = Numbers.add(old, step);
        fields.first().set(Long.toString(sum).getBytes(ISO_8859_1));
        save(arguments, keys, fields);
        answer.integer(sum);
    }

    static void incrementByFloat(Arguments arguments, Keyspace keys, Answer answer) {
        LongDouble step = LongDouble.parse(arguments.text(3), Strings.NOT_A_FLOAT);
        if (step.isInfinite()) {
            throw new Refusal("ERR value is NaN or Infinity");
        }
        Fields fields = findOne(arguments, keys);
        String sum = LongDouble.parse(fields.first().textOr("0"), "ERR hash value is not a float")
                .plus(step);
        answer.bulk(sum);
        fields.first().set(sum.getBytes(ISO_8859_1));
        save(arguments, keys, fields);
    }
}
