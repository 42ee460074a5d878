package dev.ringway.datatypes.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Walks a stored hash, and makes one. Its content is each field and then its value, in the order of first insertion.
 * Each is a length, seven bits a byte with the lowest first, and then that many bytes.
 *
 * <p>In a map, fields and values are strings of one character a byte.
 */
public final class Hash {
    private static final int MORE = 0x80;

    private final byte[] stored;
    private int fieldStart;
    private int fieldEnd;
    private int valueStart;
    private int at = Type.CONTENT;

    /** Stands before the first field. An absent hash has none. */
    public Hash(byte @Nullable [] stored) {
        this.stored = stored == null ? Type.HASH.allocate(0) : stored;
    }

    public static byte[] store(Map<String, String> fields) {
        long size = 0;
        for (Map.Entry<String, String> field : fields.entrySet()) {
            size += sizeOf(field.getKey()) + sizeOf(field.getValue());
        }
        ByteBuffer out = ByteBuffer.wrap(Type.HASH.allocate(size)).position(Type.CONTENT);
        fields.forEach((field, value) -> {
            put(out, field);
            put(out, value);
        });
        return out.array();
    }

    private static int sizeOf(String text) {
        return text.length() + (Integer.SIZE - Integer.numberOfLeadingZeros(text.length() | 1) + 6) / 7;
    }

    private static void put(ByteBuffer out, String text) {
        int rest = text.length();
        for (; rest >= MORE; rest >>>= 7) {
            out.put((byte) (rest | MORE));
        }
        out.put((byte) rest).put(text.getBytes(ISO_8859_1));
    }

    /** Steps to the next field, and returns false if there is none. */
    public boolean next() {
        if (at == stored.length) {
            return false;
        }
        fieldStart = skip();
        fieldEnd = at;
        valueStart = skip();
        return true;
    }

    /** Steps over one field or value, and returns where its bytes start. */
    private int skip() {
        int length = 0;
        for (int shift = 0, part = MORE; (part & MORE) != 0; shift += 7) {
            part = stored[at++];
            length |= (part & ~-MORE) << shift;
        }
        at += length;
        return at - length;
    }

    /** Returns the value of a field that is still ahead, or null. */
    public @Nullable String find(byte[] field) {
        while (next()) {
            if (Arrays.equals(stored, fieldStart, fieldEnd, field, 0, field.length)) {
                return value();
            }
        }
        return null;
    }

    public String field() {
        return new String(stored, fieldStart, fieldEnd - fieldStart, ISO_8859_1);
    }

    public String value() {
        return new String(stored, valueStart, at - valueStart, ISO_8859_1);
    }

    /** Counts the fields that are still ahead, without stepping. */
    public int size() {
        int start = at;
        int size = 0;
        for (; at < stored.length; size++) {
            skip();
            skip();
        }
        at = start;
        return size;
    }

    /** Returns the fields that are still ahead. */
    public Map<String, String> toMap() {
        Map<String, String> fields = new LinkedHashMap<>();
        while (next()) {
            fields.put(field(), value());
        }
        return fields;
    }
}
