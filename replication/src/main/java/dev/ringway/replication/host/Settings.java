package dev.ringway.replication.host;

import dev.ringway.hash.RedisSlots;

/**
 * A node's timings and bounds. None of them bears on safety.
 *
 * @param slots how many slots the cluster has
 * @param silenceMillis how long a peer may go unheard before its slots are claimed. Other timings follow from it
 * @param timeoutMillis how long a task may take before it ends as unavailable or unknown
 * @param maxTasks how many tasks may be unfinished before more are refused
 */
public record Settings(int slots, int silenceMillis, int timeoutMillis, int maxTasks, Repair repair) {
    public static final Settings DEFAULT = new Settings(RedisSlots.COUNT, 1000, 5000, 200_000, Repair.DEFAULT);

    public Settings {
        if (slots < 1 || slots > RedisSlots.COUNT || silenceMillis < 10 || timeoutMillis < 1 || maxTasks < 1) {
            throw new IllegalArgumentException("need 1 to " + RedisSlots.COUNT
                    + " slots, a silence of 10 ms or more, and a positive timeout and number of tasks");
        }
    }

    public int heartbeatMillis() {
        return silenceMillis / 10;
    }

    /** Returns how long a peer that is also a suspect may go unheard. */
    public int suspectSilenceMillis() {
        return 3 * heartbeatMillis();
    }

    public int resendMillis() {
        return silenceMillis / 2;
    }

    /**
     * Bounds on background work. Rates count the bytes that a coordinator reads and sends; 0 stops that work.
     *
     * @param hintBytes the memory for hints, over all peers
     * @param sweepBytesPerSecond for comparing a slot with its replicas when a term opens or a replica takes it back
     * @param antiEntropyBytesPerSecond for the repeated comparison, which also expires keys and purges tombstones
     * @param antiEntropyMillis the least time between the starts of two passes over the slots
     * @param chunkRecords the most records that one step reads, which bounds the pause that it causes
     */
    public record Repair(
            long hintBytes,
            long sweepBytesPerSecond,
            long antiEntropyBytesPerSecond,
            long antiEntropyMillis,
            int chunkRecords) {
        public static final Repair DEFAULT = new Repair(32 << 20, 32 << 20, 2 << 20, 60_000, 1024);

        public Repair {
            if (hintBytes < 0
                    || sweepBytesPerSecond < 0
                    || antiEntropyBytesPerSecond < 0
                    || antiEntropyMillis < 0
                    || chunkRecords < 1) {
                throw new IllegalArgumentException("no bound on repair may be negative, and a chunk needs a record");
            }
        }
    }
}
