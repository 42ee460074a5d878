package dev.ringway.proxy.route;

import dev.ringway.net.wire.Bytes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the most asked-for keys in bounded memory, by Misra and Gries's method, and costs nothing while nobody asks. A
 * count is short by at most one in {@value #COUNTERS} of all requests. Thread-safe.
 */
public final class HotKeys {
    private static final int COUNTERS = 4096;
    private static final int LONGEST_KEY = 512;

    private final Map<String, Long> counts = new HashMap<>();
    private volatile boolean counting;
    private long requests;

    /** What was seen. Keys have one character for each byte, and the hottest comes first. */
    public record Tally(long requests, List<Map.Entry<String, Long>> keys) {}

    public synchronized void start() {
        counts.clear();
        requests = 0;
        counting = true;
    }

    public synchronized Tally stop(int top) {
        counting = false;
        return new Tally(
                requests,
                counts.entrySet().stream()
                        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                        .limit(top)
                        .map(entry -> Map.entry(entry.getKey(), entry.getValue()))
                        .toList());
    }

    void see(byte[] bytes, int from, int to) {
        if (counting) {
            count(Bytes.text(bytes, from, Math.min(to, from + LONGEST_KEY)));
        }
    }

    private synchronized void count(String key) {
        requests++;
        counts.merge(key, 1L, Long::sum);
        if (counts.size() > COUNTERS) {
            counts.replaceAll((any, count) -> count - 1);
            counts.values().removeIf(count -> count == 0);
        }
    }
}
