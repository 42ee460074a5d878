package dev.ringway.replication.operation;

import dev.ringway.replication.data.Key;
import java.util.List;

/** A command or a transaction on named keys of one slot, which takes effect at one instant or not at all. */
public non-sealed interface Operation extends Task {
    /** The longest key. */
    int MAX_KEY_BYTES = Key.MAX_NAME_BYTES;

    /** The most that one operation writes, counting keys, values and 40 bytes for each key. */
    int MAX_WRITE_BYTES = 16 << 20;

    /** Returns every key that {@link #run} may touch, watched ones too. Repeats are fine. No array may change later. */
    List<byte[]> keys();

    Access access();

    /** Is asked before its keys are read, in the turn in which it would run. If not, it ends as interrupted. */
    default boolean isWanted() {
        return true;
    }

    /**
     * Works out the writes and the reply, and keeps the reply. A run may be dropped and repeated later, so it must have
     * no other effect. If it throws, nothing is written and it ends as {@link Outcome#FAULT}. It must not catch what the
     * transaction throws.
     */
    void run(Transaction transaction);

    /** Returns the size of the reply that it keeps, once it has run. */
    default int replyBytes() {
        return 0;
    }

    /** What an operation may do to its keys. */
    enum Access {
        /** Never writes. */
        READ,
        /** Reads, and may write. */
        UPDATE,
        /** Writes without reading, as a plain SET or MSET does, which saves a lookup and perhaps a round trip. */
        OVERWRITE
    }
}
