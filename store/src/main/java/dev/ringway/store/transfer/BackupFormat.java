package dev.ringway.store.transfer;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/**
 * The layout of a backup. Numbers are big-endian, and times are Unix milliseconds.
 *
 * <pre>
 * "RINGWAY BACKUP\n", version (1 byte)
 * a zlib stream of:
 *   cluster id (2-byte length, UTF-8), start time (8)
 *   for each key: 1, key (4-byte length, bytes), DUMP payload (likewise), deadline or 0 (8)
 *   0, number of keys (8), end time (8)
 * SHA-256 of all the bytes before it
 * </pre>
 */
final class BackupFormat {
    static final String MAGIC = "RINGWAY BACKUP\n";
    static final byte VERSION = 1;
    static final int HEAD_BYTES = MAGIC.length() + 1;
    static final int DIGEST_BYTES = 32;
    static final int BUFFER_BYTES = 64 << 10;

    private BackupFormat() {}

    static byte[] head() {
        return ByteBuffer.allocate(HEAD_BYTES)
                .put(MAGIC.getBytes(US_ASCII))
                .put(VERSION)
                .array();
    }

    static MessageDigest digest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }
}
