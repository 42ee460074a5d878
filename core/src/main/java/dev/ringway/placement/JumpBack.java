package dev.ringway.placement;

import dev.ringway.hash.SplitMix;

/**
 * JumpBackHash (Ertl, 2024) with SplitMix64. It gives the same buckets as hash4j's, which writes to a generator on
 * each lookup and so cannot be shared between threads.
 *
 * <p>As buckets are added a key jumps now and then to the newest. One random bit for each octave, the buckets from
 * 2^k up to 2^(k+1), says whether it jumps there at all. Only the top octave can be incomplete, and there jumps are
 * drawn again until one lands on a bucket that exists.
 */
final class JumpBack {
    private JumpBack() {}

    static int bucket(long position, int buckets) {
        if (buckets == 1) {
            return 0;
        }
        long random = SplitMix.draw(position, 1);
        int mask = -1 >>> Integer.numberOfLeadingZeros(buckets - 1);
        int octaves = (int) (random ^ (random >>> 32)) & mask;
        int bucket = lastJump(random, octaves);
        // With a nearly full top octave the first jump nearly always stands. Otherwise a branch on it is a coin toss,
        // and computing the next two draws regardless is cheaper than guessing.
        if (buckets > mask - (mask >>> 3) && bucket < buckets) {
            return bucket;
        }
        int lowerMask = mask >>> 1;
        int lower = lastJump(random, octaves & lowerMask);
        int draw = 2;
        do {
            long again = SplitMix.draw(position, draw++);
            bucket = ifBelow(bucket, buckets, (int) again & mask);
            bucket = ifBelow(bucket, buckets, (int) (again >>> 32) & mask);
        } while (bucket >= buckets);
        return lower + ((bucket - lower) & ((lowerMask - bucket) >> 31));
    }

    private static int lastJump(long random, int octaves) {
        int below = (int) (0x7fffffffL >>> Integer.numberOfLeadingZeros(octaves));
        int offset = (int) (random >>> (Integer.bitCount(octaves) << 5)) & below;
        return (octaves & ~below) | offset;
    }

    private static int ifBelow(int value, int limit, int otherwise) {
        return otherwise + ((value - otherwise) & ((value - limit) >> 31));
    }
}
