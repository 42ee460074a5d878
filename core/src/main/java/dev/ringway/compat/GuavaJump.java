package dev.ringway.compat;

import dev.ringway.compat.internal.ForeignHash.Spread;
import dev.ringway.compat.internal.JavaHashes;
import dev.ringway.compat.internal.Murmur;
import dev.ringway.hash.KeyHash;
import java.util.Map;
import java.util.function.LongToIntFunction;

/** Guava's {@code Hashing.consistentHash}: jump consistent hash (Lamping and Veach, 2014). */
final class GuavaJump extends Counted {
    private static final Map<String, KeyHash> HASHES = Map.of(
            "murmur3_128",
            Murmur.VERSION_3_128,
            "murmur3_32_fixed",
            Murmur.VERSION_3_32.then("padded", Spread.NARROW, position -> position >>> Integer.SIZE),
            "long",
            JavaHashes.DECIMAL);

    GuavaJump() {
        super("buckets");
    }

    @Override
    KeyHash keyHash(ProfileOptions options) {
        return options.choice("key_hash", "murmur3_128", HASHES);
    }

    @Override
    LongToIntFunction numberBelow(int count) {
        return position -> {
            long state = position;
            int bucket = 0;
            // Unlike in the paper, the draw is an int. When it overflows, the jump is negative and the walk ends.
            for (int next = 0; next >= 0 && next < count; ) {
                bucket = next;
                state = state * 2862933555777941757L + 1;
                int draw = (int) (state >>> 33) + 1;
                next = (int) ((bucket + 1) / (draw / 0x1p31));
            }
            return bucket;
        };
    }
}
