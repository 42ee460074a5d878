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

    /** Works out the writes and the reply, and keeps the reply. Called at most once for each submission. */
    void run(Transaction transaction);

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
