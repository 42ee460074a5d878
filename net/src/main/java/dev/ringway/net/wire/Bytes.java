package dev.ringway.net.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;

/** A byte array that grows. Text is one byte a character, so any bytes survive a trip through a string. */
public final class Bytes {
    private static final int LARGE = 16 << 20;

    // So that the line end after a large value does not double the array.
    private static final int SLACK = 64;

    private byte[] array;
    private int size;

    public Bytes() {
        this(128);
    }

    public Bytes(int capacity) {
        array = new byte[capacity];
    }

    public static byte[] of(String text) {
        return text.getBytes(ISO_8859_1);
    }

    public static String text(byte[] bytes, int from, int to) {
        return new String(bytes, from, to - from, ISO_8859_1);
    }

    /** Returns the index of the first {@code wanted} from {@code from} up to {@code to}, or -1. */
    public static int indexOf(byte[] bytes, int from, int to, char wanted) {
        for (int i = from; i < to; i++) {
            if (bytes[i] == wanted) {
                return i;
            }
        }
        return -1;
    }

    /** Returns whether the bytes from {@code from} up to {@code to} begin with {@code prefix}. */
    public static boolean startsWith(byte[] bytes, int from, int to, String prefix) {
        if (to - from < prefix.length()) {
            return false;
        }
        for (int i = 0; i < prefix.length(); i++) {
            if (bytes[from + i] != prefix.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** Returns the array itself, which is good until the next addition. */
    public byte[] array() {
        return array;
    }

    public int size() {
        return size;
    }

    public Bytes add(char ascii) {
        int at = extend(1);
        array[at] = (byte) ascii;
        return this;
    }

    public Bytes add(byte[] bytes) {
        return add(bytes, 0, bytes.length);
    }

    public Bytes add(byte[] bytes, int from, int to) {
        int at = extend(to - from);
        System.arraycopy(bytes, from, array, at, to - from);
        return this;
    }

    public Bytes add(String text) {
        int at = extend(text.length());
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            array[at + i] = (byte) (character > 0xff ? '?' : character);
        }
        return this;
    }

    public Bytes addDecimal(long number) {
        if (number < 0 || number > Integer.MAX_VALUE) {
            return add(Long.toString(number));
        }
        int rest = (int) number;
        int digits = 1;
        for (long bound = 10; bound <= rest; bound *= 10) {
            digits++;
        }
        int first = extend(digits);
        for (int at = first + digits - 1; at >= first; at--, rest /= 10) {
            array[at] = (byte) ('0' + rest % 10);
        }
        return this;
    }

    public Bytes endLine() {
        int at = extend(2);
        array[at] = '\r';
        array[at + 1] = '\n';
        return this;
    }

    /** Grows by {@code length} bytes for the caller to fill, and returns the index of the first. */
    public int extend(int length) {
        int at = size;
        if (length > array.length - at) {
            grow(Math.addExact(at, length));
        }
        size = at + length;
        return at;
    }

    /** Makes room for this many bytes in all, and no more. */
    public void reserve(int capacity) {
        if (capacity > array.length) {
            array = Arrays.copyOf(array, capacity);
        }
    }

    private void grow(int needed) {
        int spare = array.length < LARGE ? array.length : array.length / 2;
        array = Arrays.copyOf(array, Math.max(needed + SLACK, array.length + spare));
    }

    public void removeFirst(int count) {
        size -= count;
        System.arraycopy(array, count, array, 0, size);
    }

    public Bytes clear() {
        size = 0;
        return this;
    }

    public byte[] toArray() {
        return Arrays.copyOf(array, size);
    }

    @Override
    public String toString() {
        return text(array, 0, size);
    }
}
