package dev.ringway.membership;

import dev.ringway.cluster.ClusterMap;

/** A process's newest map, which something other than its home can also bring up to date. Thread-safe. */
public interface MapFeed {
    /** Returns the newest good map. Takes no lock. */
    ClusterMap map();

    /**
     * Takes a stored map if it is a newer one of the same cluster, and returns false if it had to be refused.
     *
     * @param source where it came from, for the log
     */
    boolean offer(byte[] map, String source);
}
