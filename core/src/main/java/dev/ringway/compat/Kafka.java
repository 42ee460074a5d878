package dev.ringway.compat;

import dev.ringway.compat.internal.ForeignHash;
import dev.ringway.compat.internal.Murmur;
import dev.ringway.hash.KeyHash;
import java.util.function.LongToIntFunction;

/** The partition that Kafka's Java producer gives a record with a key. */
final class Kafka extends Counted {
    Kafka() {
        super("partitions");
    }

    @Override
    KeyHash keyHash(ProfileOptions options) {
        return Murmur.KAFKA;
    }

    @Override
    LongToIntFunction numberBelow(int count) {
        // The remainder without a division (Lemire, Kaser and Kurz, 2019). Halving keeps the product
        // signed, and the inverse is one higher than theirs to make up for the bit that it drops.
        long inverse = Long.divideUnsigned(-1L, count) + 2;
        return position -> {
            long fraction = inverse * (ForeignHash.upperHalf(position) & Integer.MAX_VALUE);
            return (int) Math.multiplyHigh(fraction >>> 1, 2L * count);
        };
    }

    @Override
    void warnOfChange(Draft draft, int before, int after) {
        if (after < before) {
            draft.warn("Kafka cannot take partitions from a topic. This change needs a new topic.");
        } else if (after > before) {
            draft.warn(
                    "Kafka leaves old records where they are, so a key that moves loses its order across the change.");
        }
    }
}
