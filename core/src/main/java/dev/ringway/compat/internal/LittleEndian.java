package dev.ringway.compat.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads numbers from bytes, lowest byte first. */
final class LittleEndian {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private LittleEndian() {}

    static int intAt(byte[] bytes, int at) {
        return (int) INTS.get(bytes, at);
    }

    /** Reads four characters as bytes. The result is negative unless all of them are ASCII. */
    static int asciiAt(String text, int at) {
        int a = text.charAt(at);
        int b = text.charAt(at + 1);
        int c = text.charAt(at + 2);
        int d = text.charAt(at + 3);
        return a | b << 8 | c << 16 | d << 24 | ((0x7f - (a | b | c | d)) & Integer.MIN_VALUE);
    }

    /** Reads eight characters as bytes. The result is negative unless all of them are ASCII. */
    static long asciiLongAt(String text, int at) {
        return asciiAt(text, at) | (long) asciiAt(text, at + Integer.BYTES) << Integer.SIZE;
    }

    static long longAt(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }

    /** Reads the bytes from {@code at} up to {@code end}, four at most, as if zeros followed. */
    static int intBefore(byte[] bytes, int at, int end) {
        int value = 0;
        for (int i = Math.min(end, at + Integer.BYTES) - 1; i >= at; i--) {
            value = value << Byte.SIZE | (bytes[i] & 0xff);
        }
        return value;
    }
}
