package dev.ringway.compat.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.compat.internal.ForeignHash.Spread;
import dev.ringway.placement.PlacementException;

/** What Java programs do with a key when they use no hash library. */
public final class JavaHashes {
    public static final ForeignHash HASH_CODE = ForeignHash.ofText("hashCode", Spread.BUNCHED, String::hashCode);

    /** The key itself, which must be a signed decimal number. */
    public static final ForeignHash DECIMAL = ForeignHash.of("long", Spread.BUNCHED, JavaHashes::decimal);

    private static final int LONGEST_QUOTE = 40;

    private JavaHashes() {}

    private static long decimal(byte[] key, int offset, int length) {
        try {
            return Long.parseLong(new String(key, offset, length, UTF_8));
        } catch (NumberFormatException e) {
            throw new PlacementException("with key_hash=long a key must be a whole number of 64 bits, and '"
                    + new String(key, offset, Math.min(length, LONGEST_QUOTE), UTF_8) + "' is not");
        }
    }
}
