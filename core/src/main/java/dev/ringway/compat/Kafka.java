package dev.ringway.compat;

import dev.ringway.compat.hashes.ForeignHash;
import dev.ringway.compat.hashes.Murmur;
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
        return position -> (ForeignHash.upperHalf(position) & Integer.MAX_VALUE) % count;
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
