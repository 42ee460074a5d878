package dev.ringway.net.frontend;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/**
 * Bounds the memory that all clients of a process hold together, in unfinished requests and unread replies. Past the
 * bound, whoever holds the most is disconnected. Thread-safe.
 */
public final class MemoryBudget {
    private final long limit;
    private final Map<Frontend, Long> holders = new HashMap<>();
    private long total;

    public MemoryBudget(long bytes) {
        limit = bytes;
    }

    /** Returns a budget of a quarter of the heap. */
    public static MemoryBudget ofHeap() {
        return new MemoryBudget(Runtime.getRuntime().maxMemory() / 4);
    }

    /** Returns whether memory is short enough that it is better to ask for a reply again than to keep it. */
    synchronized boolean isTight(long oneClientsBytes) {
        return Math.max(total, oneClientsBytes) > limit / 4;
    }

    synchronized void update(Frontend client, long bytes) {
        Long before = bytes == 0 ? holders.remove(client) : holders.put(client, bytes);
        total += bytes - (before == null ? 0 : before);
        while (total > limit) {
            Map.Entry<Frontend, Long> most = Collections.max(holders.entrySet(), Map.Entry.comparingByValue());
            // Among equals the one that asks goes, since it has not taken the memory yet.
            Frontend largest = holders.getOrDefault(client, 0L) >= most.getValue() ? client : most.getKey();
            total -= most.getValue();
            largest.evict("all clients together hold over " + (limit >> 20) + " MiB, and it holds the most");
            holders.remove(largest);
        }
    }
}
