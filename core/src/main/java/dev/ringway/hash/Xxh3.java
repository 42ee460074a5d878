package dev.ringway.hash;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;

/** XXH3, 64 bits, seed 0. */
final class Xxh3 extends KeyHash {
    private static final Hasher64 HASHER = Hashing.xxh3_64();

    // From XXH3's specification: pairs of words of its default secret, and the multiplier of its avalanche.
    private static final long FIRST_SECRET = 0x1f67b3b7a4a44072L ^ 0x78e5c0cc4ee679cbL;
    private static final long LAST_SECRET = 0x2172ffcc7dd05a82L ^ 0x8e2443f7744608b8L;
    private static final long AVALANCHE = 0x165667919e3779f9L;

    Xxh3() {
        super("xxh3");
    }

    @Override
    public long hash(byte[] key, int offset, int length) {
        return HASHER.hashBytesToLong(key, offset, length);
    }

    // For 9 to 16 bytes XXH3 needs just two words. Reading those from the string spares a copy, whose result the
    // processor must wait for, and so takes a third off the lookup of a key such as user:12345678.
    @Override
    public long hash(String key) {
        int length = key.length();
        if (length > 8 && length <= 16 && KeyBytes.isLatin1(key)) {
            long first = word(key, 0);
            long last = word(key, length - 8);
            if (KeyBytes.isAscii(first | last)) {
                return hashWords(first ^ FIRST_SECRET, last ^ LAST_SECRET, length);
            }
        }
        return super.hash(key);
    }

    private static long word(String key, int at) {
        return halfWord(key, at) | (halfWord(key, at + 4) << 32);
    }

    private static long halfWord(String key, int at) {
        return key.charAt(at)
                | (key.charAt(at + 1) << 8)
                | (key.charAt(at + 2) << 16)
                | ((long) key.charAt(at + 3) << 24);
    }

    private static long hashWords(long first, long last, int length) {
        long unsignedHigh = Math.multiplyHigh(first, last) + ((first >> 63) & last) + ((last >> 63) & first);
        long sum = length + Long.reverseBytes(first) + last + ((first * last) ^ unsignedHigh);
        long mixed = (sum ^ (sum >>> 37)) * AVALANCHE;
        return mixed ^ (mixed >>> 32);
    }
}
