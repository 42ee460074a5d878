package dev.ringway.bench.proxy;

/**
 * One row of the table: writes and then reads of random keys, or only reads if each is of several keys.
 *
 * @param requests how many of each kind make one run
 */
record Work(String label, int connections, int pipeline, int valueBytes, int keysPerRead, int requests, Oddity oddity) {
    /** What else sets a row apart. These are measured with Redis alone. */
    enum Oddity {
        NONE,
        LONG_KEYS,
        MANY_SERVERS,
        /** Between the clients and our proxy. twemproxy has none, and runs in plain text. */
        TLS
    }

    Work(String label, int connections, int pipeline, int valueBytes, int keysPerRead, int requests) {
        this(label, connections, pipeline, valueBytes, keysPerRead, requests, Oddity.NONE);
    }

    /** What one run measured. */
    record Result(long requests, double seconds, double p99Millis) {}

    /** Returns how many keys there are: so many that almost no read can share another's request. */
    int keys() {
        return isLarge() ? 2000 : 100_000;
    }

    boolean isLarge() {
        return valueBytes > 10_000;
    }
}
