package dev.ringway.compat.internal;

import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** MD5, and the parts of it that systems take for a position. */
public final class Md5 {
    /** The first four bytes, little-endian, as in ketama. */
    public static final ForeignHash FIRST_WORD =
            ForeignHash.of("md5", (key, offset, length) -> ForeignHash.position(word(digest(key, offset, length), 0)));

    /** The first eight bytes, big-endian, which order keys as the whole digest does. */
    public static final ForeignHash FIRST_HALF = ForeignHash.of(
            "md5-first-half",
            (key, offset, length) -> Long.reverseBytes(LittleEndian.longAt(digest(key, offset, length), 0)));

    /** The last eight bytes, little-endian. */
    public static final ForeignHash LAST_HALF = ForeignHash.of(
            "md5-last-half", (key, offset, length) -> LittleEndian.longAt(digest(key, offset, length), Long.BYTES));

    private static final int BYTES = 16;

    // The JDK's own types, so that a pooled thread pins no class of ours.
    private static final ThreadLocal<MessageDigest> ENGINE = ThreadLocal.withInitial(Md5::newEngine);
    private static final ThreadLocal<byte[]> RESULT = ThreadLocal.withInitial(() -> new byte[BYTES]);

    private Md5() {}

    /** Returns the digest in an array that this thread's next call reuses. */
    public static byte[] digest(byte[] key, int offset, int length) {
        MessageDigest engine = ENGINE.get();
        byte[] result = RESULT.get();
        engine.update(key, offset, length);
        try {
            engine.digest(result, 0, BYTES);
        } catch (DigestException e) {
            throw new IllegalStateException(e);
        }
        return result;
    }

    /** Returns one of a digest's four little-endian numbers. */
    public static int word(byte[] digest, int index) {
        return LittleEndian.intAt(digest, index * Integer.BYTES);
    }

    private static MessageDigest newEngine() {
        try {
            return MessageDigest.getInstance("MD5");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("this Java runtime has no MD5", e);
        }
    }
}
