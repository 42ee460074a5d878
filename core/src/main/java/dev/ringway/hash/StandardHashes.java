package dev.ringway.hash;

import com.dynatrace.hash4j.hashing.Hasher128;
import com.dynatrace.hash4j.hashing.Hashing;

/** The hashes that Ringway's own placements offer. */
final class StandardHashes {
    static final KeyHash XXH3 = new Xxh3();
    static final KeyHash MURMUR3 = new Murmur3();
    static final KeyHash FNV1A = new Fnv1a();

    private StandardHashes() {}

    private static final class Murmur3 extends KeyHash {
        private static final Hasher128 HASHER = Hashing.murmur3_128();

        Murmur3() {
            super("murmur3");
        }

        @Override
        public long hash(byte[] key, int offset, int length) {
            return HASHER.hashBytesToLong(key, offset, length);
        }
    }

    private static final class Fnv1a extends KeyHash {
        private static final long OFFSET_BASIS = 0xcbf29ce484222325L;
        private static final long PRIME = 0x100000001b3L;

        Fnv1a() {
            super("fnv1a");
        }

        @Override
        public long hash(byte[] key, int offset, int length) {
            long hash = OFFSET_BASIS;
            for (int i = offset; i < offset + length; i++) {
                hash = (hash ^ (key[i] & 0xff)) * PRIME;
            }
            return SplitMix.mix(hash);
        }
    }
}
