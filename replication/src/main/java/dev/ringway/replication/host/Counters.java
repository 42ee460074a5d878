package dev.ringway.replication.host;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;

/** One node's totals. */
public final class Counters {
    private final long[] totals = new long[Counter.values().length];

    @SuppressWarnings("EnumOrdinal") // An array keeps boxing off the hot path.
    public void add(Counter counter, long amount) {
        totals[counter.ordinal()] += amount;
    }

    public void increment(Counter counter) {
        add(counter, 1);
    }

    @SuppressWarnings("EnumOrdinal")
    public long get(Counter counter) {
        return totals[counter.ordinal()];
    }

    public Map<Counter, Long> snapshot() {
        Map<Counter, Long> snapshot = new EnumMap<>(Counter.class);
        for (Counter counter : Counter.values()) {
            snapshot.put(counter, get(counter));
        }
        return Collections.unmodifiableMap(snapshot);
    }
}
