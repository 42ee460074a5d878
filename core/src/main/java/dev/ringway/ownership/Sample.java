package dev.ringway.ownership;

import dev.ringway.hash.SplitMix;
import dev.ringway.placement.PlacementException;

/**
 * Made-up keys, the same on every run: the decimal texts of pseudo-random numbers. A share {@code s} measured on
 * {@code n} keys is off by about √(s / n).
 */
public record Sample(int keys, long seed) {
    /** A million keys. */
    public static final Sample DEFAULT = new Sample(1_000_000, 1);

    public Sample {
        if (keys < 1) {
            throw new PlacementException("a sample needs at least 1 key, not " + keys);
        }
    }

    /** Returns the key with that number, counting from 0. */
    public long key(int number) {
        return SplitMix.draw(seed, number + 1L) >>> 1;
    }
}
