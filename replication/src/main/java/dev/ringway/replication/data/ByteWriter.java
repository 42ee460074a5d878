package dev.ringway.replication.data;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Builds the encodings that {@link ByteReader} reads: big-endian fixed numbers, LEB128 counts and sized arrays. */
public final class ByteWriter {
    private ByteBuffer buffer;

    public ByteWriter() {
        this(ByteBuffer.allocate(128));
    }

    ByteWriter(ByteBuffer buffer) {
        this.buffer = buffer;
    }

    /** Returns how many bytes {@link #count} writes. */
    static int sizeOfCount(int value) {
        return (Integer.SIZE - Integer.numberOfLeadingZeros(value | 1) + 6) / 7;
    }

    public ByteWriter int8(int value) {
        room(1).put((byte) value);
        return this;
    }

    public ByteWriter int16(int value) {
        room(2).putShort((short) value);
        return this;
    }

    public ByteWriter int64(long value) {
        room(8).putLong(value);
        return this;
    }

    public ByteWriter flag(boolean value) {
        return int8(value ? 1 : 0);
    }

    /** Writes a number that is not negative, in fewer bytes the smaller it is. */
    public ByteWriter count(long value) {
        long rest = value;
        for (; rest >= 0x80; rest >>>= 7) {
            int8((int) rest | 0x80);
        }
        return int8((int) rest);
    }

    /** Writes the array from {@code offset} on, after its length. */
    public ByteWriter sized(byte[] bytes, int offset) {
        count(bytes.length - offset);
        room(bytes.length - offset).put(bytes, offset, bytes.length - offset);
        return this;
    }

    public int length() {
        return buffer.position();
    }

    /** Moves to where the next write goes, keeping all bytes. */
    public void seek(int position) {
        buffer.position(position);
    }

    /** Returns the array behind this writer, which may be longer than what was written. */
    public byte[] array() {
        return buffer.array();
    }

    public byte[] toBytes() {
        return Arrays.copyOf(array(), length());
    }

    private ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            buffer = ByteBuffer.allocate(Math.max(2 * buffer.capacity(), length() + bytes))
                    .put(buffer.flip());
        }
        return buffer;
    }
}
