package dev.ringway.replication.data;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Reads what {@link ByteWriter} wrote. It trusts no length, and fails only with a {@link FormatException}. */
public final class ByteReader {
    private final ByteBuffer buffer;

    /** Reads the buffer's remaining bytes without moving it. */
    public ByteReader(ByteBuffer bytes) {
        buffer = bytes.slice();
    }

    public ByteReader(byte[] bytes) {
        buffer = ByteBuffer.wrap(bytes);
    }

    public int int8() {
        return need(1).get() & 0xff;
    }

    public int int16() {
        return need(2).getChar();
    }

    public long int64() {
        return need(8).getLong();
    }

    public boolean flag() {
        return count(1) == 1;
    }

    public long count(long max) {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE - 1; shift += 7) {
            int next = int8();
            value |= (long) (next & 0x7f) << shift;
            if (next < 0x80) {
                require(value <= max, "a number is out of range");
                return value;
            }
        }
        throw damaged("a number is too long");
    }

    /** Reads a sized array into a new one that starts with {@code margin} free bytes. */
    public byte[] sized(int margin, int maxLength) {
        int length = (int) count(maxLength);
        need(length);
        byte[] bytes = new byte[margin + length];
        buffer.get(bytes, margin, length);
        return bytes;
    }

    /** Reads a count and then that many elements. */
    public <T> List<T> list(Function<ByteReader, T> element) {
        List<T> elements = new ArrayList<>();
        for (long left = count(Integer.MAX_VALUE); left > 0; left--) {
            elements.add(element.apply(this));
        }
        return elements;
    }

    public boolean hasMore() {
        return buffer.hasRemaining();
    }

    public void require(boolean condition, String problem) {
        if (!condition) {
            throw damaged(problem);
        }
    }

    public FormatException damaged(String problem) {
        return new FormatException(problem + " at byte " + buffer.position() + " of " + buffer.limit());
    }

    private ByteBuffer need(int bytes) {
        require(buffer.remaining() >= bytes, "the data ends too soon");
        return buffer;
    }
}
