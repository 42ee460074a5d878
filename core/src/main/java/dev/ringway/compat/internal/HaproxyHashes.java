package dev.ringway.compat.internal;

import dev.ringway.compat.internal.ForeignHash.Spread;
import java.util.Map;

/** The functions of HAProxy's {@code hash-type}. */
public final class HaproxyHashes {
    public static final Map<String, ForeignHash> BY_NAME = Map.of(
            "sdbm", polynomial("sdbm", 0, 65_599),
            "djb2", polynomial("djb2", 5381, 33),
            "wt6", ForeignHash.of("wt6", HaproxyHashes::wt6),
            "crc32", Crc.STANDARD);

    private HaproxyHashes() {}

    public static ForeignHash withAvalanche(ForeignHash hash) {
        return hash.then(
                "avalanche", Spread.EVEN, position -> ForeignHash.position(avalanche(ForeignHash.upperHalf(position))));
    }

    /** Bob Jenkins's six-shift integer hash, and then a product. One to one. */
    public static int avalanche(int value) {
        int x = value * 4097 + 0x7ed55d16;
        x ^= (x >>> 19) ^ 0xc761c23c;
        x = x * 33 + 0x165667b1;
        x = (x + 0xd3a2646c) ^ (x << 9);
        x = x * 9 + 0xfd7046c5;
        x ^= (x >>> 16) ^ 0xb55a4f09;
        return x * 0xc0000001;
    }

    private static ForeignHash polynomial(String name, int start, int factor) {
        return ForeignHash.of(name, Spread.BUNCHED, (key, offset, length) -> {
            int hash = start;
            for (int i = offset; i < offset + length; i++) {
                hash = hash * factor + (key[i] & 0xff);
            }
            return ForeignHash.position(hash);
        });
    }

    private static long wt6(byte[] key, int offset, int length) {
        int a = 0xa53c965a;
        int b = 0x5ca6953a;
        int turns = 6 | 18 << 11;
        for (int i = offset; i < offset + length; i++) {
            int value = key[i] & 0xff;
            int nextA = Integer.rotateLeft(~(b + value), turns);
            b = Integer.rotateLeft(~(a ^ value), turns >>> 11);
            a = nextA;
            turns = (a >>> 16) ^ b;
        }
        return ForeignHash.position(a ^ b);
    }
}
