package dev.ringway.replication.host;

import org.jspecify.annotations.Nullable;

/**
 * A map of bytes in unsigned order, behind one write-ahead log: a crash keeps a prefix of the committed batches, and
 * at least those synced. The log must have been synced after opening, before the protocol reads anything.
 *
 * <p>Keys whose first byte is 0xff are left to the host. Every method is called on the protocol's thread; one that
 * fails throws, and the node must then stop. Arrays passed either way are never changed afterwards.
 */
public interface Storage {
    /** Reads what has been committed. It need not see the open batch. */
    byte @Nullable [] get(byte[] key);

    /** Shows the committed entries from {@code from} up to but not including {@code to}, in order. */
    void scan(byte[] from, byte[] to, Visitor visitor);

    /** Adds to the open batch, as do the two deletes. */
    void put(byte[] key, byte[] value);

    void delete(byte[] key);

    void deleteRange(byte[] from, byte[] to);

    /** Applies the open batch, atomically and in order, without waiting for the disk. */
    void commit();

    /**
     * Starts to make all that is committed durable. When it is, the host calls {@code Replicator.synced(ticket)}, but
     * not from within this call. Tickets rise, and reporting one reports all before it.
     */
    void sync(long ticket);

    /** Returns whether it is so far behind with earlier writes that a few more large ones would block {@link #commit}. */
    default boolean isBehind() {
        return false;
    }

    /** Receives a scan's entries. It does not call the storage. */
    @FunctionalInterface
    interface Visitor {
        /** Returns whether to go on. */
        boolean visit(byte[] key, byte[] value);
    }
}
