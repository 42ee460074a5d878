package dev.ringway.replication.operation;

import dev.ringway.replication.data.Version;
import org.jspecify.annotations.Nullable;

/**
 * An operation's view of the keys that it named, valid only while it runs. Reads see its own writes. A key whose
 * deadline had passed when the operation began is absent.
 */
public interface Transaction {
    long NO_DEADLINE = 0;

    /** Returns the coordinator's wall clock in Unix milliseconds, fixed for the whole operation. */
    long now();

    /** Returns the key's value, which the caller must not change, or null if it is absent. */
    byte @Nullable [] value(byte[] key);

    /** Returns the length of the key's value, or -1 if it is absent. Unlike {@link #value}, it takes no memory. */
    int length(byte[] key);

    /** Returns the first byte of a value whose {@link #length} is above 0. */
    byte firstByte(byte[] key);

    /** Returns the last Unix millisecond in which the key exists, or {@link #NO_DEADLINE}. */
    long deadline(byte[] key);

    void put(byte[] key, byte[] value, long deadline);

    /** Deletes the key. Deleting one that was read as absent writes nothing. */
    void delete(byte[] key);

    /** Returns this instant, for WATCH. A mark is two numbers that cost the coordinator nothing and need no release. */
    Version mark();

    /** Returns whether the key was written or has expired since the mark, or the slot's term has changed. */
    boolean changedSince(byte[] key, Version mark);
}
