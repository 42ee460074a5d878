package dev.ringway.compat.internal;

import static dev.ringway.compat.internal.LittleEndian.intBefore;
import static java.lang.Integer.rotateLeft;

import java.util.HashMap;
import java.util.Map;

/** The hashes of libmemcached, which twemproxy took over. Bytes are signed where C's {@code char} is on x86. */
public final class MemcachedHashes {
    private static final int[] MIX_ROTATIONS = {4, 6, 8, 16, 19, 4};
    private static final int[] FINAL_ROTATIONS = {14, 11, 25, 16, 4, 14, 24};

    private MemcachedHashes() {}

    /** Returns those that both systems know by the same name, in a map that the caller may add to. */
    public static Map<String, ForeignHash> byName() {
        Map<String, ForeignHash> hashes = new HashMap<>();
        hashes.put("md5", Md5.FIRST_WORD);
        hashes.put("murmur", Murmur.MEMCACHED);
        hashes.put("one_at_a_time", ForeignHash.of("one_at_a_time", MemcachedHashes::oneAtATime));
        hashes.put("jenkins", ForeignHash.of("lookup3", MemcachedHashes::lookup3));
        hashes.put("hsieh", ForeignHash.of("hsieh", MemcachedHashes::superFastHash));
        for (Fnv fnv : Fnv.values()) {
            hashes.put(fnv.title(), fnv.ofSignedBytes());
        }
        return hashes;
    }

    private static long oneAtATime(byte[] key, int offset, int length) {
        int hash = 0;
        for (int i = offset; i < offset + length; i++) {
            hash = (hash + key[i]) * 1025;
            hash ^= hash >>> 6;
        }
        hash *= 9;
        return ForeignHash.position((hash ^ (hash >>> 11)) * 32769);
    }

    // Bob Jenkins's hashlittle, from 13. Each round treats the three words alike, so they take turns in the variables.
    private static long lookup3(byte[] key, int offset, int length) {
        int a = 0xdeadbeef + length + 13;
        int b = a;
        int c = a;
        int end = offset + length;
        for (int at = offset; at < end; at += 12) {
            a += intBefore(key, at, end);
            b += intBefore(key, at + 4, end);
            c += intBefore(key, at + 8, end);
            if (at + 12 >= end) {
                return ForeignHash.position(finishLookup3(c, a, b));
            }
            for (int rotation : MIX_ROTATIONS) {
                int mixed = (a - c) ^ rotateLeft(c, rotation);
                a = b;
                b += c;
                c = mixed;
            }
        }
        return ForeignHash.position(c);
    }

    private static int finishLookup3(int first, int second, int third) {
        int next = first;
        int waiting = second;
        int latest = third;
        for (int rotation : FINAL_ROTATIONS) {
            int mixed = (next ^ latest) - rotateLeft(latest, rotation);
            next = waiting;
            waiting = latest;
            latest = mixed;
        }
        return latest;
    }

    // Paul Hsieh's hash, from 0 where he starts from the length.
    private static long superFastHash(byte[] key, int offset, int length) {
        int hash = 0;
        int end = offset + length;
        int at = offset;
        for (; at <= end - Integer.BYTES; at += Integer.BYTES) {
            int word = LittleEndian.intAt(key, at);
            hash += word & 0xffff;
            hash ^= (hash << 16) ^ ((word >>> 16) << 11);
            hash += hash >>> 11;
        }
        hash += intBefore(key, at, end) & 0xffff;
        switch (end - at) {
            case 3 -> hash = stir(hash ^ (hash << 16) ^ (key[at + 2] << 18), Integer.SIZE, 11);
            case 2 -> hash = stir(hash, 11, 17);
            case 1 -> hash = stir(hash, 10, 1);
            default -> {}
        }
        return ForeignHash.position(stir(stir(stir(hash, 3, 5), 4, 17), 25, 6));
    }

    private static int stir(int hash, int left, int right) {
        int stirred = hash ^ (int) ((long) hash << left);
        return stirred + (stirred >>> right);
    }
}
