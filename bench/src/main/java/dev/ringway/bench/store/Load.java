package dev.ringway.bench.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;

/**
 * One kind of request, and how it is offered.
 *
 * @param depth how many requests each connection sends before it reads their replies
 * @param keys how many different keys there are
 */
record Load(Kind kind, int connections, int depth, int keys, int valueBytes) {
    static final int USUAL_KEYS = 100_000;
    static final int USUAL_BYTES = 100;

    // Random, so that nothing compresses.
    private static final byte[] NOISE = new byte[16 << 20];

    static {
        new SplittableRandom(1).nextBytes(NOISE);
    }

    enum Kind {
        WRITE,
        READ,
        INCREMENT,
        /** A write of a new key, on the condition that it is absent. */
        CREATE
    }

    static Load of(Kind kind, int connections, int depth) {
        return new Load(kind, connections, depth, USUAL_KEYS, USUAL_BYTES);
    }

    Load on(int otherKeys, int otherBytes) {
        return new Load(kind, connections, depth, otherKeys, otherBytes);
    }

    int inFlight() {
        return connections * depth;
    }

    byte[] randomKey() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return key(kind == Kind.CREATE ? random.nextLong(keys, Long.MAX_VALUE) : random.nextInt(keys));
    }

    /** Counters, and values of each size, have keys of their own. */
    byte[] key(long number) {
        return ((kind == Kind.INCREMENT ? "count" : "v" + valueBytes) + ":" + number).getBytes(US_ASCII);
    }

    byte[] randomValue() {
        int from = ThreadLocalRandom.current().nextInt(NOISE.length - valueBytes);
        return Arrays.copyOfRange(NOISE, from, from + valueBytes);
    }
}
