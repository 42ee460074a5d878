package dev.ringway.datatypes.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a stored hash that one command names. One pass finds them, however many they are, and a change copies
 * the rest of the hash in whole stretches.
 */
public final class Fields {
    private static final int ABSENT = -1;
    private static final int BITS_A_NAME = 64;
    private static final int MOST_BITS = 1 << 23;

    private final Hash hash;
    private final Field[] named;
    // Each once: those that the hash has, in its order, and then the others.
    private final List<Field> inOrder = new ArrayList<>();

    /** One field, as the command has left it so far. */
    public final class Field {
        private final byte[] name;
        private int position = ABSENT;
        private boolean changed;
        private byte @Nullable [] newValue;

        private Field(byte[] name) {
            this.name = name;
        }

        public boolean exists() {
            return changed ? newValue != null : position != ABSENT;
        }

        /** Shows the value, if it exists. */
        public void show(Viewer viewer) {
            if (newValue != null) {
                viewer.bulk(newValue, 0, newValue.length);
            } else if (exists()) {
                hash.moveTo(position).showValue(viewer);
            }
        }

        /** Returns the value that the hash had, one character a byte. */
        public String textOr(String absent) {
            if (position == ABSENT) {
                return absent;
            }
            hash.moveTo(position);
            return new String(hash.stored, hash.valueStart, hash.end - hash.valueStart, ISO_8859_1);
        }

        /** Sets the value, or removes the field for null. Returns whether it existed. */
        public boolean set(byte @Nullable [] value) {
            boolean existed = exists();
            changed = true;
            newValue = value;
            return existed;
        }

        private int oldSize() {
            return position == ABSENT ? 0 : hash.moveTo(position).end - position;
        }

        private int newSize() {
            return newValue == null ? 0 : HashWriter.sizeOf(name) + HashWriter.sizeOf(newValue);
        }
    }

    /** Finds some fields in a hash, which may be absent. A name may be given more than once. */
    public Fields(byte @Nullable [] stored, byte[]... names) {
        hash = new Hash(stored);
        named = new Field[names.length];
        if (names.length == 1) {
            findOne(names[0]);
        } else {
            findMany(names);
        }
    }

    private void findOne(byte[] name) {
        Field field = new Field(name);
        named[0] = field;
        inOrder.add(field);
        while (hash.next()) {
            if (Arrays.equals(hash.stored, hash.fieldStart, hash.fieldEnd, name, 0, name.length)) {
                field.position = hash.start;
                return;
            }
        }
    }

    private void findMany(byte[][] names) {
        Map<Span, Field> wanted = new HashMap<>();
        // A bit for each name's hash code, which spares most fields a lookup.
        int bits = Integer.highestOneBit((int) Math.min(MOST_BITS, (long) BITS_A_NAME * Math.max(1, names.length)));
        int shift = Integer.numberOfLeadingZeros(bits) + 1;
        long[] marks = new long[bits / Long.SIZE];
        for (int at = 0; at < names.length; at++) {
            Span name = new Span(names[at], 0, names[at].length);
            named[at] = wanted.computeIfAbsent(name, first -> new Field(first.bytes()));
            int bit = name.hashCode() >>> shift;
            marks[bit / Long.SIZE] |= 1L << bit;
        }
        while (!wanted.isEmpty() && hash.next()) {
            int bit = Span.hash(hash.stored, hash.fieldStart, hash.fieldEnd) >>> shift;
            if ((marks[bit / Long.SIZE] & (1L << bit)) != 0) {
                Field field = wanted.remove(new Span(hash.stored, hash.fieldStart, hash.fieldEnd));
                if (field != null) {
                    field.position = hash.start;
                    inOrder.add(field);
                }
            }
        }
        for (Field field : named) {
            if (field.position == ABSENT && wanted.remove(new Span(field.name, 0, field.name.length)) != null) {
                inOrder.add(field);
            }
        }
    }

    /** Returns the field of each name, in the order given. */
    public List<Field> all() {
        return Arrays.asList(named);
    }

    public Field first() {
        return named[0];
    }

    /** Returns the hash with the changes, or null if no field is left. */
    public byte @Nullable [] stored() {
        long size = (long) hash.stored.length - Type.CONTENT;
        for (Field field : inOrder) {
            size += field.changed ? field.newSize() - field.oldSize() : 0;
        }
        if (size == 0) {
            return null;
        }
        HashWriter out = new HashWriter(size);
        int copied = Type.CONTENT;
        for (Field field : inOrder) {
            if (field.changed) {
                int upTo = field.position == ABSENT ? hash.stored.length : field.position;
                out.copy(hash.stored, copied, upTo);
                copied = upTo + field.oldSize();
                if (field.newValue != null) {
                    out.add(field.name);
                    out.add(field.newValue);
                }
            }
        }
        out.copy(hash.stored, copied, hash.stored.length);
        return out.stored();
    }
}
