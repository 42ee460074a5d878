package dev.ringway.replication.operation;

import dev.ringway.replication.data.Key;

/**
 * One page of a slot's keys, in the order of their 48-bit hashes: SCAN, KEYS, DBSIZE and FLUSHALL. A page never splits
 * a hash value, so a cursor stays valid across restarts and handovers.
 */
public non-sealed interface Scan extends Task {
    /** The cursor after a slot's last page. */
    long END = Key.HASHES;

    /** Returns the first hash to visit: 0, or what an earlier page {@link #reached}. */
    long from();

    /** Returns about how many records to look at. A page may show fewer keys, even none, before the end. */
    int limit();

    /** Shows a key that exists, and returns whether to delete it. */
    boolean visit(byte[] key, byte[] value);

    /** Offers the page's number of keys when that is known without reading them. Return true to skip the visits. */
    default boolean takeCount(int keys) {
        return false;
    }

    /** Gives the next page's cursor, or {@link #END}, after the visits. */
    void reached(long cursor);
}
