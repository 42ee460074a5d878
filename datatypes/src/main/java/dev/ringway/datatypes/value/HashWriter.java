package dev.ringway.datatypes.value;

import java.util.Arrays;

/** Makes a stored {@link Hash}, and refuses one that grows past the limit. */
final class HashWriter {
    private byte[] stored;
    private int size = Type.CONTENT;

    /** {@code expected} is the size of the content. It is only a guess, but one that is right spares a copy. */
    HashWriter(long expected) {
        stored = Type.HASH.allocate(expected);
    }

    /** Returns how much of the content a field or a value takes. */
    static int sizeOf(byte[] bytes) {
        return bytes.length + (Integer.SIZE - Integer.numberOfLeadingZeros(bytes.length | 1) + 6) / 7;
    }

    /** Adds a field or a value. */
    void add(byte[] bytes) {
        makeRoom(sizeOf(bytes));
        int rest = bytes.length;
        for (; rest >= Hash.MORE; rest >>>= 7) {
            stored[size++] = (byte) (rest | Hash.MORE);
        }
        stored[size++] = (byte) rest;
        copy(bytes, 0, bytes.length);
    }

    /** Adds a part of another stored hash as it is. */
    void copy(byte[] other, int from, int to) {
        makeRoom(to - from);
        System.arraycopy(other, from, stored, size, to - from);
        size += to - from;
    }

    private void makeRoom(int bytes) {
        if (size + bytes > stored.length) {
            Type.HASH.requireRoomFor((long) size - Type.CONTENT + bytes);
            stored = Arrays.copyOf(stored, Math.max(size + bytes, 2 * size));
        }
    }

    byte[] stored() {
        return size == stored.length ? stored : Arrays.copyOf(stored, size);
    }
}
