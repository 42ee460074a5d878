package dev.ringway.datatypes;

import dev.ringway.datatypes.value.Hash;
import dev.ringway.datatypes.value.Refusal;
import dev.ringway.datatypes.value.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The commands on hashes. */
final class Hashes {
    private static final int MOST_RANDOM_FIELDS = 1 << 20;

    private Hashes() {}

    private static Hash open(Arguments arguments, Keyspace keys) {
        return new Hash(keys.get(arguments.bytes(1), Type.HASH));
    }

    private static void save(Arguments arguments, Keyspace keys, Map<String, String> fields) {
        if (fields.isEmpty()) {
            keys.delete(arguments.bytes(1));
        } else {
            keys.update(arguments.bytes(1), Hash.store(fields));
        }
    }

    /** {@code HSET} and {@code HMSET}. */
    static void set(Arguments arguments, Keyspace keys, Answer answer) {
        if (arguments.count() % 2 == 1) {
            throw Refusal.arity(arguments.text(0).toLowerCase(Locale.ROOT));
        }
        Map<String, String> fields = open(arguments, keys).toMap();
        int before = fields.size();
        for (int at = 2; at < arguments.count(); at += 2) {
            fields.put(arguments.text(at), arguments.text(at + 1));
        }
        save(arguments, keys, fields);
        if (arguments.is(0, "hmset")) {
            answer.ok();
        } else {
            answer.integer(fields.size() - before);
        }
    }

    static void setIfAbsent(Arguments arguments, Keyspace keys, Answer answer) {
        if (open(arguments, keys).find(arguments.bytes(2)) == null) {
            set(arguments, keys, answer);
        } else {
            answer.flag(false);
        }
    }

    static void get(Arguments arguments, Keyspace keys, Answer answer) {
        answer.bulk(open(arguments, keys).find(arguments.bytes(2)));
    }

    static void exists(Arguments arguments, Keyspace keys, Answer answer) {
        answer.flag(open(arguments, keys).find(arguments.bytes(2)) != null);
    }

    static void valueLength(Arguments arguments, Keyspace keys, Answer answer) {
        String value = open(arguments, keys).find(arguments.bytes(2));
        answer.integer(value == null ? 0 : value.length());
    }

    static void size(Arguments arguments, Keyspace keys, Answer answer) {
        answer.integer(open(arguments, keys).size());
    }

    static void getMany(Arguments arguments, Keyspace keys, Answer answer) {
        Map<String, String> fields = open(arguments, keys).toMap();
        answer.array(arguments.count() - 2);
        for (int at = 2; at < arguments.count(); at++) {
            answer.bulk(fields.get(arguments.text(at)));
        }
    }

    /** {@code HGETALL}, {@code HKEYS} and {@code HVALS}. */
    static Meaning list(boolean fields, boolean values) {
        return (arguments, keys, answer) -> {
            Hash hash = open(arguments, keys);
            if (fields && values) {
                answer.map(hash.size());
            } else {
                answer.array(hash.size());
            }
            while (hash.next()) {
                if (fields) {
                    answer.bulk(hash.field());
                }
                if (values) {
                    answer.bulk(hash.value());
                }
            }
        };
    }

    static void delete(Arguments arguments, Keyspace keys, Answer answer) {
        Map<String, String> fields = open(arguments, keys).toMap();
        int before = fields.size();
        for (int at = 2; at < arguments.count(); at++) {
            fields.remove(arguments.text(at));
        }
        if (fields.size() < before) {
            save(arguments, keys, fields);
        }
        answer.integer(before - fields.size());
    }

    static void getDel(Arguments arguments, Keyspace keys, Answer answer) {
        if (!arguments.is(2, "fields")) {
            throw Refusal.syntax();
        }
        if (Numbers.parse(arguments, 3) != arguments.count() - 4) {
            throw new Refusal("ERR numfields should be greater than 0 and match the provided number of fields");
        }
        Map<String, String> fields = open(arguments, keys).toMap();
        int before = fields.size();
        answer.array(arguments.count() - 4);
        for (int at = 4; at < arguments.count(); at++) {
            answer.bulk(fields.remove(arguments.text(at)));
        }
        if (fields.size() < before) {
            save(arguments, keys, fields);
        }
    }

    static void increment(Arguments arguments, Keyspace keys, Answer answer) {
        long step = Numbers.parse(arguments, 3);
        Map<String, String> fields = open(arguments, keys).toMap();
        String old = fields.getOrDefault(arguments.text(2), "0");
        long sum = Numbers.add(Numbers.parse(old, () -> new Refusal("ERR hash value is not an integer")), step);
        fields.put(arguments.text(2), Long.toString(sum));
        save(arguments, keys, fields);
        answer.integer(sum);
    }

    static void incrementByFloat(Arguments arguments, Keyspace keys, Answer answer) {
        LongDouble step = LongDouble.parse(arguments.text(3), Strings.NOT_A_FLOAT);
        if (step.isInfinite()) {
            throw new Refusal("ERR value is NaN or Infinity");
        }
        Map<String, String> fields = open(arguments, keys).toMap();
        String sum = LongDouble.parse(fields.getOrDefault(arguments.text(2), "0"), "ERR hash value is not a float")
                .plus(step);
        answer.bulk(sum);
        fields.put(arguments.text(2), sum);
        save(arguments, keys, fields);
    }

    /** A hash is read whole, so the first page is the only one, as it is for Valkey's small hashes. */
    static void scan(Arguments arguments, Keyspace keys, Answer answer) {
        ScanOptions.cursor(arguments, 2);
        Map<String, String> fields = open(arguments, keys).toMap();
        boolean values = true;
        if (!fields.isEmpty()) {
            ScanOptions options = ScanOptions.ofHash(arguments);
            fields.keySet().removeIf(field -> !options.pattern().matches(field));
            values = options.withValues();
        }
        answer.array(2);
        answer.bulk("0");
        answer.array(fields.size() * (values ? 2 : 1));
        for (Map.Entry<String, String> field : fields.entrySet()) {
            answer.bulk(field.getKey());
            if (values) {
                answer.bulk(field.getValue());
            }
        }
    }

    static void random(Arguments arguments, Keyspace keys, Answer answer) {
        if (arguments.count() == 2) {
            List<Map.Entry<String, String>> one = pick(arguments, keys, 1);
            answer.bulk(one.isEmpty() ? null : one.get(0).getKey());
            return;
        }
        long count = Numbers.parse(arguments, 2);
        boolean withValues = arguments.is(3, "withvalues");
        if (arguments.count() > (withValues ? 4 : 3)) {
            throw Refusal.syntax();
        }
        List<Map.Entry<String, String>> picked = pick(arguments, keys, count);
        if (withValues) {
            answer.pairs(picked.size());
        } else {
            answer.array(picked.size());
        }
        for (Map.Entry<String, String> field : picked) {
            if (withValues) {
                answer.pair();
            }
            answer.bulk(field.getKey());
            if (withValues) {
                answer.bulk(field.getValue());
            }
        }
    }

    /** A negative count allows repeats. */
    private static List<Map.Entry<String, String>> pick(Arguments arguments, Keyspace keys, long count) {
        if (count < -MOST_RANDOM_FIELDS) {
            throw new Refusal("ERR value is out of range");
        }
        List<Map.Entry<String, String>> all =
                new ArrayList<>(open(arguments, keys).toMap().entrySet());
        if (all.isEmpty() || count >= all.size()) {
            return all;
        }
        if (count < 0) {
            return keys.random().ints(-count, 0, all.size()).mapToObj(all::get).toList();
        }
        for (int at = 0; at < count; at++) {
            Collections.swap(all, at, keys.random().nextInt(at, all.size()));
        }
        return all.subList(0, (int) count);
    }
}
