package dev.ringway.bench;

import java.util.SplittableRandom;
import java.util.UUID;

/** Seeded keys of several shapes. There are too many for a branch predictor to learn. */
public enum Keys {
    /** {@code user:} and up to eight digits. */
    SHORT,
    UUIDS,
    /** Paths of 80 to 200 characters. */
    LONG,
    NON_ASCII;

    /** How many keys one call of a benchmark looks up. */
    public static final int COUNT = 1 << 16;

    public String[] generate() {
        SplittableRandom random = new SplittableRandom(1);
        String[] keys = new String[COUNT];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = next(random);
        }
        return keys;
    }

    public String next(SplittableRandom random) {
        return switch (this) {
            case SHORT -> "user:" + random.nextInt(100_000_000);
            case UUIDS -> new UUID(random.nextLong(), random.nextLong()).toString();
            case LONG -> "/assets/" + "section/".repeat(7 + random.nextInt(15)) + random.nextLong();
            case NON_ASCII -> "用户:größe:" + random.nextInt(100_000_000);
        };
    }
}
