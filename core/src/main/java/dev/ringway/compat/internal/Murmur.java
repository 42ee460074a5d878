package dev.ringway.compat.internal;

import static dev.ringway.compat.internal.LittleEndian.longAt;
import static java.lang.Long.rotateLeft;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher32;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.ringway.hash.KeyHash;

/** Austin Appleby's MurmurHash, in the forms that other systems use. */
public final class Murmur {
    private static final Hasher32 X86_32 = Hashing.murmur3_32();
    private static final KeyHash X64_128 = KeyHash.murmur3();
    private static final int MULTIPLIER = 0x5bd1e995;
    private static final int KAFKA_SEED = 0x9747b28c;
    private static final int SHORT_KEY = 24;
    private static final long C1 = 0x87c37b91114253d5L;
    private static final long C2 = 0x4cf5ad432745937fL;

    /** MurmurHash2 with Kafka's seed. */
    public static final ForeignHash KAFKA = ForeignHash.of(
                    "murmur2-kafka", (key, offset, length) -> version2(KAFKA_SEED, key, offset, length))
            .withShortcut(Murmur::kafkaOfText);

    /** MurmurHash2 with libmemcached's seed. */
    public static final ForeignHash MEMCACHED = ForeignHash.of(
            "murmur2-memcached", (key, offset, length) -> version2(0xdeadbeef * length, key, offset, length));

    /** MurmurHash3 x86 32, seed 0. */
    public static final ForeignHash VERSION_3_32 = ForeignHash.of(
            "murmur3_32", (key, offset, length) -> ForeignHash.position(X86_32.hashBytesToInt(key, offset, length)));

    /** The first half of MurmurHash3 x64 128, seed 0. */
    public static final ForeignHash VERSION_3_128 =
            ForeignHash.of("murmur3_128", ForeignHash.Spread.EVEN, X64_128::hash);

    /** The token that Cassandra's Murmur3Partitioner gives. Signed or not, tokens follow each other round alike. */
    public static final ForeignHash CASSANDRA =
            ForeignHash.of("cassandra-token", Murmur::cassandra).withShortcut(Murmur::cassandraOfText);

    private Murmur() {}

    private static long version2(int seed, byte[] key, int offset, int length) {
        int hash = seed ^ length;
        int end = offset + length;
        int at = offset;
        for (; at <= end - Integer.BYTES; at += Integer.BYTES) {
            hash = absorb(hash, LittleEndian.intAt(key, at));
        }
        return finish2(at < end ? (hash ^ LittleEndian.intBefore(key, at, end)) * MULTIPLIER : hash);
    }

    // For a short key, copying its bytes out would cost as much as hashing them.
    private static long kafkaOfText(String key) {
        int length = key.length();
        if (length >= Integer.BYTES && length <= SHORT_KEY && key.charAt(0) < 0x80) {
            int hash = KAFKA_SEED ^ length;
            int seen = 0;
            for (int at = 0; at <= length - Integer.BYTES; at += Integer.BYTES) {
                int word = LittleEndian.asciiAt(key, at);
                seen |= word;
                hash = absorb(hash, word);
            }
            int last = LittleEndian.asciiAt(key, length - Integer.BYTES);
            int rest = length % Integer.BYTES;
            if ((seen | last) >= 0) {
                return finish2(rest == 0 ? hash : (hash ^ (last >>> (Integer.SIZE - Byte.SIZE * rest))) * MULTIPLIER);
            }
        }
        byte[] bytes = key.getBytes(UTF_8);
        return version2(KAFKA_SEED, bytes, 0, bytes.length);
    }

    private static int absorb(int hash, int word) {
        int mixed = word * MULTIPLIER;
        return (hash * MULTIPLIER) ^ ((mixed ^ (mixed >>> 24)) * MULTIPLIER);
    }

    private static long finish2(int hash) {
        int mixed = (hash ^ (hash >>> 13)) * MULTIPLIER;
        return ForeignHash.position(mixed ^ (mixed >>> 15));
    }

    // MurmurHash3 x64 128, but for the sign of the bytes after the last whole 16, so no library's version will do.
    private static long cassandra(byte[] key, int offset, int length) {
        if (length == 0) {
            return Long.MIN_VALUE;
        }
        long first = 0;
        long second = 0;
        int end = offset + length;
        int at = offset;
        for (; at <= end - 16; at += 16) {
            first = (rotateLeft(first ^ mixFirst(longAt(key, at)), 27) + second) * 5 + 0x52dce729;
            second = (rotateLeft(second ^ mixSecond(longAt(key, at + 8)), 31) + first) * 5 + 0x38495ab5;
        }
        return token(
                first ^ mixFirst(signedWord(key, at, end)), second ^ mixSecond(signedWord(key, at + 8, end)), length);
    }

    // A key of under 16 bytes is just two words. Reading them from the string spares waiting for a copy.
    private static long cassandraOfText(String key) {
        int length = key.length();
        if (length > Long.BYTES && length < 2 * Long.BYTES) {
            long first = LittleEndian.asciiLongAt(key, 0);
            long last = LittleEndian.asciiLongAt(key, length - Long.BYTES);
            if ((first | last) >= 0) {
                return token(mixFirst(first), mixSecond(last >>> (Byte.SIZE * (2 * Long.BYTES - length))), length);
            }
        }
        return CASSANDRA.hashBytesOf(key);
    }

    private static long token(long first, long second, int length) {
        long sum = (first ^ length) + (second ^ length);
        long token = finish(sum) + finish(sum + (second ^ length));
        return token == Long.MIN_VALUE ? Long.MAX_VALUE : token;
    }

    private static long signedWord(byte[] key, int at, int end) {
        // ASCII has no signs to extend, so where the array goes on far enough, one read will do.
        if (at < end && at + Long.BYTES <= key.length) {
            long plain = longAt(key, at) & (-1L >>> (Byte.SIZE * Math.max(0, at + Long.BYTES - end)));
            if ((plain & 0x8080808080808080L) == 0) {
                return plain;
            }
        }
        long word = 0;
        for (int i = Math.min(end, at + Long.BYTES) - 1; i >= at; i--) {
            word = (word << Byte.SIZE) ^ key[i];
        }
        return word;
    }

    private static long mixFirst(long word) {
        return rotateLeft(word * C1, 31) * C2;
    }

    private static long mixSecond(long word) {
        return rotateLeft(word * C2, 33) * C1;
    }

    private static long finish(long half) {
        long mixed = (half ^ (half >>> 33)) * 0xff51afd7ed558ccdL;
        mixed = (mixed ^ (mixed >>> 33)) * 0xc4ceb9fe1a85ec53L;
        return mixed ^ (mixed >>> 33);
    }
}
