package dev.ringway.datatypes.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Walks a stored hash. Its content is each field and then its value, in the order of first insertion. Each is a length,
 * seven bits a byte with the lowest first, and then that many bytes.
 */
public final class Hash {
    static final int MORE = 0x80;

    final byte[] stored;
    // The current field lies from start to end, with its value and both lengths.
    int start;
    int fieldStart;
    int fieldEnd;
    int valueStart;
    int end = Type.CONTENT;

    /** Stands before the first field. An absent hash has none. */
    public Hash(byte @Nullable [] stored) {
        this.stored = stored == null ? Type.HASH.allocate(0) : stored;
    }

    /** Steps to the next field, and returns false if there is none. */
    public boolean next() {
        if (end == stored.length) {
            return false;
        }
        moveTo(end);
        return true;
    }

    /** Goes to the field at a {@link #position}. */
    public Hash moveTo(int position) {
        start = position;
        end = position;
        fieldStart = skip();
        fieldEnd = end;
        valueStart = skip();
        return this;
    }

    /** Steps over one field or value, and returns where its bytes start. */
    private int skip() {
        int at = end;
        int length = stored[at++];
        if (length < 0) {
            length &= MORE - 1;
            for (int shift = 7, part = MORE; (part & MORE) != 0; shift += 7) {
                part = stored[at++];
                length |= (part & (MORE - 1)) << shift;
            }
        }
        end = at + length;
        return at;
    }

    public int position() {
        return start;
    }

    /** Returns the position of every field. */
    public int[] positions() {
        IntStream.Builder positions = IntStream.builder();
        for (Hash walk = new Hash(stored); walk.next(); ) {
            positions.add(walk.start);
        }
        return positions.build().toArray();
    }

    /** Counts all the fields. */
    public int size() {
        int size = 0;
        for (Hash walk = new Hash(stored); walk.next(); ) {
            size++;
        }
        return size;
    }

    /** Returns the current field, one character a byte. */
    public String field() {
        return new String(stored, fieldStart, fieldEnd - fieldStart, ISO_8859_1);
    }

    public void showField(Viewer viewer) {
        viewer.bulk(stored, fieldStart, fieldEnd);
    }

    public void showValue(Viewer viewer) {
        viewer.bulk(stored, valueStart, end);
    }
}
