package dev.ringway.compat.internal;

import dev.ringway.compat.internal.ForeignHash.Spread;
import java.util.Locale;

/** The Fowler-Noll-Vo hashes. The 64-bit ones keep their low half, on which the high half has no effect. */
public enum Fnv {
    FNV1_32(0x811c9dc5, 0x01000193, false),
    FNV1A_32(0x811c9dc5, 0x01000193, true),
    FNV1_64(0x84222325, 0x1b3, false),
    FNV1A_64(0x84222325, 0x1b3, true);

    private final int basis;
    private final int prime;
    private final boolean xorFirst;

    Fnv(int basis, int prime, boolean xorFirst) {
        this.basis = basis;
        this.prime = prime;
        this.xorFirst = xorFirst;
    }

    /** The hash as published. */
    public ForeignHash ofBytes() {
        return ofBytes("", 0xff);
    }

    /** As C computes it from {@code char} on x86. */
    public ForeignHash ofSignedBytes() {
        return ofBytes("-signed", -1);
    }

    private ForeignHash ofBytes(String suffix, int mask) {
        return ForeignHash.of(title() + suffix, (key, offset, length) -> {
            int hash = basis;
            for (int i = offset; i < offset + length; i++) {
                hash = step(hash, key[i] & mask);
            }
            return ForeignHash.position(hash);
        });
    }

    /** As Java computes it from {@code charAt}. */
    public ForeignHash ofChars() {
        return ForeignHash.ofText(title() + "-utf16", Spread.EVEN, key -> {
            int hash = basis;
            for (int i = 0; i < key.length(); i++) {
                hash = step(hash, key.charAt(i));
            }
            return hash;
        });
    }

    private int step(int hash, int value) {
        return xorFirst ? (hash ^ value) * prime : (hash * prime) ^ value;
    }

    String title() {
        return name().toLowerCase(Locale.ROOT);
    }
}
