package dev.ringway.replication.replica;

import dev.ringway.replication.data.ByteReader;
import dev.ringway.replication.data.ByteWriter;
import dev.ringway.replication.data.FormatException;
import dev.ringway.replication.data.Key;
import dev.ringway.replication.data.KeyRecord;
import dev.ringway.replication.host.Storage;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Group commit. A turn's changes share one batch and one sync, named by a ticket, and whatever depends on a change
 * waits for its ticket. Reads see every change. Tickets count on across restarts, which is what shows a rollback.
 */
public final class Disk {
    private static final int FILTER_BITS = 1 << 13;

    private final Storage storage;
    private final Queue<Waiter> waiters = new ArrayDeque<>();

    // Hashes of the keys in the open batch. A read commits it early only if it may be affected.
    private final BitSet batched = new BitSet(FILTER_BITS);
    private boolean uncommitted;
    private boolean changed;
    private long requested;
    private long synced;

    /** Opens the member's disk, or marks an empty one as the member's. */
    public Disk(Storage storage, long member) {
        this.storage = storage;
        byte[] identity = storage.get(Layout.IDENTITY.key());
        if (identity == null) {
            put(
                    Layout.IDENTITY.key(),
                    new ByteWriter().int8(Layout.FORMAT).int64(member).toBytes());
        } else {
            checkIdentity(new ByteReader(identity), member);
        }
        byte[] syncs = storage.get(Layout.SYNCS.key());
        requested = syncs == null ? 0 : new ByteReader(syncs).int64();
        synced = requested;
    }

    private static void checkIdentity(ByteReader in, long member) {
        int format = in.int8();
        if (format != Layout.FORMAT) {
            throw new FormatException("the data is in format " + format + ", and this release reads format "
                    + Layout.FORMAT + "; run the release that wrote it, or a later one");
        }
        long owner = in.int64();
        if (owner != member) {
            throw new FormatException("the data belongs to member " + owner + ", and this node is member " + member);
        }
    }

    /** Returns a value that this run has not changed. */
    public byte @Nullable [] load(Layout item) {
        return storage.get(item.key());
    }

    KeyRecord get(Key key) {
        if (batched.get(bit(key))) {
            commit();
        }
        byte[] bytes;
        try {
            bytes = storage.get(key.bytes());
        } catch (OutOfMemoryError e) {
            throw new NoMemoryToRead(e);
        }
        return bytes == null ? KeyRecord.ABSENT : KeyRecord.decode(bytes);
    }

    void scan(byte[] from, byte[] to, Storage.Visitor visitor) {
        commit();
        try {
            storage.scan(from, to, visitor);
        } catch (OutOfMemoryError e) {
            throw new NoMemoryToRead(e);
        }
    }

    /** Writes something other than a register. Like each change, it returns the ticket that will make it durable. */
    public long put(byte[] key, byte[] value) {
        storage.put(key, value);
        return change();
    }

    long put(Key key, KeyRecord record) {
        batched.set(bit(key));
        return put(key.bytes(), record.bytes());
    }

    long delete(Key key) {
        batched.set(bit(key));
        storage.delete(key.bytes());
        return change();
    }

    long deleteSlot(int slot) {
        batched.set(0, FILTER_BITS);
        storage.deleteRange(Key.bound(slot, 0), Key.bound(slot, Key.HASHES));
        return delete(Key.intentOf(slot));
    }

    private static int bit(Key key) {
        return key.hashCode() & (FILTER_BITS - 1);
    }

    private long change() {
        uncommitted = true;
        changed = true;
        return requested + 1;
    }

    private void commit() {
        if (uncommitted) {
            storage.commit();
            batched.clear();
            uncommitted = false;
        }
    }

    public boolean isBehind() {
        return storage.isBehind();
    }

    public boolean hasChanges() {
        return changed;
    }

    /** Commits the turn's changes and starts their sync. */
    public void flush() {
        put(Layout.SYNCS.key(), new ByteWriter().int64(requested + 1).toBytes());
        commit();
        changed = false;
        storage.sync(++requested);
    }

    /** Runs the action now if the ticket is synced, and otherwise when it and the earlier waiters' tickets are. */
    public void afterSync(long ticket, Runnable action) {
        if (ticket <= synced) {
            action.run();
        } else {
            waiters.add(new Waiter(ticket, action));
        }
    }

    public void synced(long ticket) {
        if (ticket > requested) {
            throw new IllegalArgumentException("sync " + ticket + " was never started");
        }
        synced = Math.max(synced, ticket);
        while (!waiters.isEmpty() && waiters.element().ticket <= synced) {
            waiters.remove().action.run();
        }
    }

    /** Returns whether a sync has been started and not finished. */
    public boolean isSyncing() {
        return synced < requested;
    }

    public long syncs() {
        return synced;
    }

    /** Returns how many actions wait for a sync. */
    public int backlog() {
        return waiters.size();
    }

    /** A record did not fit in memory. Unlike the error itself, this shows that nothing was left half done. */
    public static final class NoMemoryToRead extends RuntimeException {
        NoMemoryToRead(OutOfMemoryError cause) {
            super("there is no memory to read a value", cause);
        }
    }

    private record Waiter(long ticket, Runnable action) {}
}
