package dev.ringway.datatypes;

import dev.ringway.datatypes.value.Hash;
import dev.ringway.datatypes.value.Refusal;
import dev.ringway.datatypes.value.Type;
import java.util.Arrays;

/** The commands that count, list or sample all the fields of a hash. */
final class WholeHashes {
    private static final int MOST_RANDOM_FIELDS = 1 << 20;

    private WholeHashes() {}

    private static Hash open(Arguments arguments, Keyspace keys) {
        return new Hash(keys.get(arguments.bytes(1), Type.HASH));
    }

    static void size(Arguments arguments, Keyspace keys, Answer answer) {
        answer.integer(open(arguments, keys).size());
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
                    hash.showField(answer);
                }
                if (values) {
                    hash.showValue(answer);
                }
            }
        };
    }

    /** A hash is read whole, so the first page is the only one, as it is for Valkey's small hashes. */
    static void scan(Arguments arguments, Keyspace keys, Answer answer) {
        ScanOptions.cursor(arguments, 2);
        Hash hash = open(arguments, keys);
        int[] found = hash.positions();
        boolean values = true;
        if (found.length > 0) {
            ScanOptions options = ScanOptions.ofHash(arguments);
            found = Arrays.stream(found)
                    .filter(at -> options.pattern().matches(hash.moveTo(at).field()))
                    .toArray();
            values = options.withValues();
        }
        answer.array(2);
        answer.bulk("0");
        answer.array(found.length * (values ? 2 : 1));
        for (int position : found) {
            hash.moveTo(position).showField(answer);
            if (values) {
                hash.showValue(answer);
            }
        }
    }

    static void random(Arguments arguments, Keyspace keys, Answer answer) {
        if (arguments.count() == 2) {
            Hash hash = open(arguments, keys);
            int[] one = pick(hash.positions(), 1, keys);
            if (one.length == 0) {
                answer.nil();
            } else {
                hash.moveTo(one[0]).showField(answer);
            }
            return;
        }
        long count = Numbers.parse(arguments, 2);
        boolean withValues = arguments.is(3, "withvalues");
        if (arguments.count() > (withValues ? 4 : 3)) {
            throw Refusal.syntax();
        }
        if (count < -MOST_RANDOM_FIELDS) {
            throw new Refusal("ERR value is out of range");
        }
        Hash hash = open(arguments, keys);
        int[] picked = pick(hash.positions(), count, keys);
        if (withValues) {
            answer.pairs(picked.length);
        } else {
            answer.array(picked.length);
        }
        for (int position : picked) {
            if (withValues) {
                answer.pair();
            }
            hash.moveTo(position).showField(answer);
            if (withValues) {
                hash.showValue(answer);
            }
        }
    }

    /** A negative count allows repeats. */
    private static int[] pick(int[] all, long count, Keyspace keys) {
        if (all.length == 0 || count >= all.length) {
            return all;
        }
        if (count < 0) {
            return keys.random().ints(-count, 0, all.length).map(at -> all[at]).toArray();
        }
        int[] picked = new int[(int) count];
        for (int at = 0; at < count; at++) {
            int other = keys.random().nextInt(at, all.length);
            picked[at] = all[other];
            all[other] = all[at];
        }
        return picked;
    }
}
