package dev.ringway.replication.data;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Names a register as the storage does: the slot (2 bytes), the top 48 bits of the name's XXH3, and the name. Each slot
 * has one more register, its intent, which lies outside the slot's range.
 */
public final class Key implements Comparable<Key> {
    /** One more than the highest hash. */
    public static final long HASHES = 1L << 48;

    public static final int MAX_NAME_BYTES = 64 << 10;

    /** The first byte of an intent's key. */
    public static final int INTENT = 0xf2;

    private static final Hasher64 HASHER = Hashing.xxh3_64();
    private static final int PREFIX = Long.BYTES;

    private final byte[] bytes;
    private final long prefix;

    private Key(byte[] bytes, long prefix) {
        this.bytes = bytes;
        this.prefix = prefix;
    }

    public static Key of(int slot, byte[] name) {
        byte[] bytes = new byte[PREFIX + name.length];
        System.arraycopy(name, 0, bytes, PREFIX, name.length);
        return withPrefix(slot, bytes);
    }

    private static Key withPrefix(int slot, byte[] bytes) {
        long prefix = slot * HASHES + (HASHER.hashBytesToLong(bytes, PREFIX, bytes.length - PREFIX) >>> 16);
        ByteBuffer.wrap(bytes).putLong(prefix);
        return new Key(bytes, prefix);
    }

    public static Key intentOf(int slot) {
        return new Key(new byte[] {(byte) INTENT, (byte) (slot >> 8), (byte) slot}, -1L - slot);
    }

    /** Wraps a key that a scan of a slot found. */
    public static Key stored(byte[] bytes) {
        return new Key(bytes, new ByteReader(bytes).int64());
    }

    /** Returns the least storage key of the slot whose hash is at least {@code hash}, which may be {@link #HASHES}. */
    public static byte[] bound(int slot, long hash) {
        return ByteBuffer.allocate(PREFIX).putLong(slot * HASHES + hash).array();
    }

    public static Key read(int slot, ByteReader in) {
        return withPrefix(slot, in.sized(PREFIX, MAX_NAME_BYTES));
    }

    /** Writes the name alone, so not for an intent. */
    public void write(ByteWriter out) {
        out.sized(bytes, PREFIX);
    }

    public boolean isIntent() {
        return prefix < 0;
    }

    public long hash() {
        return prefix & (HASHES - 1);
    }

    public byte[] name() {
        return Arrays.copyOfRange(bytes, PREFIX, bytes.length);
    }

    public boolean hasName(byte[] name) {
        return Arrays.equals(bytes, PREFIX, bytes.length, name, 0, name.length);
    }

    /** Returns the storage key, which the caller must not change. */
    public byte[] bytes() {
        return bytes;
    }

    @Override
    public int compareTo(Key other) {
        return Arrays.compareUnsigned(bytes, other.bytes);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Key key && prefix == key.prefix && Arrays.equals(bytes, key.bytes);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(prefix);
    }
}
