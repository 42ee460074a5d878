package dev.ringway.store.transfer;

/**
 * One key on its way. Its arrays are shared, not copied, and never changed.
 *
 * @param payload its value as {@code DUMP} gives it
 * @param deadline when it expires, in Unix milliseconds, or {@link #NO_DEADLINE}
 */
@SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
public record Entry(byte[] key, byte[] payload, long deadline) {
    /** As {@code RESTORE} writes it. */
    public static final long NO_DEADLINE = 0;

    int bytes() {
        return key.length + payload.length;
    }
}
