package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.Key;
import dev.ringway.replication.data.KeyRecord;
import org.jspecify.annotations.Nullable;

/** One key of an operation: what it held, and what the operation has made of it. */
final class Cell {
    private static final int SMALL_VALUE = 128;

    // With the key's own prefix, this is the 40 bytes that each written key counts for.
    private static final int OVERHEAD = 40 - Long.BYTES;

    final Key key;

    /** The record that was read, or only its {@linkplain KeyRecord#head head}. */
    KeyRecord record;

    /** The length of the value that was read, or -1. */
    final int length;

    byte @Nullable [] value;
    long deadline;
    boolean written;

    Cell(Key key, KeyRecord record) {
        this.key = key;
        this.record = record;
        length = record.valueLength();
        deadline = record.deadline();
    }

    /** Lets go of a value that is not small. It can be read again. */
    Cell shed() {
        if (record.valueLength() > SMALL_VALUE) {
            record = record.head();
        }
        return this;
    }

    boolean isWhole() {
        return record.valueLength() == length;
    }

    int writtenBytes() {
        return written ? OVERHEAD + key.bytes().length + (value == null ? 0 : value.length) : 0;
    }
}
