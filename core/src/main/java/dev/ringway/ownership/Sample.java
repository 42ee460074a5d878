package dev.ringway.ownership;

import dev.ringway.hash.SplitMix;
import dev.ringway.placement.PlacementException;
import java.util.function.DoubleConsumer;
import java.util.function.LongConsumer;

/**
 * Made-up keys, the same on every run: the decimal texts of pseudo-random numbers. A share {@code s} measured on
 * {@code n} keys is off by about √(s / n).
 *
 * @param progress told now and then what fraction of a measurement on these keys is done
 */
public record Sample(int keys, long seed, DoubleConsumer progress) {
    private static final int KEYS_BETWEEN_REPORTS = 1024;

    /** A million keys. */
    public static final Sample DEFAULT = new Sample(1_000_000, 1);

    public Sample {
        if (keys < 1) {
            throw new PlacementException("a sample needs at least 1 key, not " + keys);
        }
    }

    public Sample(int keys, long seed) {
        this(keys, seed, done -> {});
    }

    public Sample withProgress(DoubleConsumer progress) {
        return new Sample(keys, seed, progress);
    }

    void forEach(LongConsumer consumer) {
        for (int number = 0; number < keys; number++) {
            if (number % KEYS_BETWEEN_REPORTS == 0) {
                progress.accept((double) number / keys);
            }
            consumer.accept(key(number));
        }
    }

    /** Returns the key with that number, counting from 0. */
    public long key(int number) {
        return SplitMix.draw(seed, number + 1L) >>> 1;
    }
}
