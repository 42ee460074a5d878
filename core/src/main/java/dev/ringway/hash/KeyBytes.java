package dev.ringway.hash;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Shows a hash the bytes of a string, a buffer or a number, without allocating. */
final class KeyBytes {
    private static final int LONGEST_KEPT = 4096;
    private static final int LONGEST_DECIMAL = 20;
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    // A plain array, so that a pooled thread pins no class of ours. Nothing in it outlives one call.
    private static final ThreadLocal<byte[]> SCRATCH = new ThreadLocal<>();

    private KeyBytes() {}

    // The deprecated getBytes is the only bulk copy out of a string that does not allocate.
    @SuppressWarnings("deprecation")
    static long hash(KeyHash hash, String key) {
        int length = key.length();
        if (length <= LONGEST_KEPT && isLatin1(key)) {
            byte[] bytes = scratch(length + Long.BYTES);
            WORDS.set(bytes, length & -Long.BYTES, 0L);
            key.getBytes(0, length, bytes, 0);
            long seen = 0;
            for (int i = 0; i < length; i += Long.BYTES) {
                seen |= (long) WORDS.get(bytes, i);
            }
            if (isAscii(seen)) {
                return hash.hash(bytes, 0, length);
            }
        }
        return hash.hash(key.getBytes(UTF_8));
    }

    static boolean isAscii(long eightBytes) {
        return (eightBytes & HIGH_BITS) == 0;
    }

    // The JIT compiler removes this loop for strings that it stores a byte to a character.
    static boolean isLatin1(String key) {
        for (int i = 0; i < key.length(); i++) {
            if (key.charAt(i) > 0xff) {
                return false;
            }
        }
        return true;
    }

    static long hash(KeyHash hash, ByteBuffer key) {
        int length = key.remaining();
        if (key.hasArray()) {
            return hash.hash(key.array(), key.arrayOffset() + key.position(), length);
        }
        byte[] bytes = length <= LONGEST_KEPT ? scratch(length) : new byte[length];
        key.get(key.position(), bytes, 0, length);
        return hash.hash(bytes, 0, length);
    }

    static long hash(KeyHash hash, long key) {
        byte[] bytes = scratch(LONGEST_DECIMAL);
        int start = LONGEST_DECIMAL;
        long rest = key > 0 ? -key : key; // The least long has no positive twin.
        do {
            bytes[--start] = (byte) ('0' - rest % 10);
            rest /= 10;
        } while (rest != 0);
        if (key < 0) {
            bytes[--start] = '-';
        }
        return hash.hash(bytes, start, LONGEST_DECIMAL - start);
    }

    private static byte[] scratch(int length) {
        byte[] bytes = SCRATCH.get();
        if (bytes == null || bytes.length < length) {
            bytes = new byte[Math.max(64, 2 * length)];
            SCRATCH.set(bytes);
        }
        return bytes;
    }
}
