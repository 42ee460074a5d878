package dev.ringway.store.rocksdb;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the batches of one run, and ends each with a note of how many had been synced by then. After a crash these
 * notes tell a hole in the unsynced end of the log from damage to what was acknowledged. RocksDB keeps them in its log
 * alone, and skips them when it reads it.
 */
final class SyncMarks {
    private static final int BYTES = 2 * Long.BYTES + Integer.BYTES;
    // "Syn" and the version. A log ends in these bytes, so none of them may be zero.
    private static final int MAGIC = 0x53796e01;

    private volatile long committed;
    private volatile long synced;

    /** A batch's own number, from 1, and the number of the last batch that was durable before it. */
    record Mark(long batch, long synced) {}

    byte[] next() {
        return ByteBuffer.allocate(BYTES)
                .putLong(committed + 1)
                .putLong(synced)
                .putInt(MAGIC)
                .array();
    }

    long committed() {
        return committed;
    }

    void setCommitted(long batch) {
        committed = batch;
    }

    void setSynced(long batch) {
        synced = batch;
    }

    /** Returns the mark with which these bytes end, if they do. */
    static @Nullable Mark atEndOf(byte[] bytes, int from, int to) {
        if (to - from < BYTES) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(bytes, to - BYTES, BYTES);
        Mark mark = new Mark(in.getLong(), in.getLong());
        return in.getInt() == MAGIC ? mark : null;
    }
}
