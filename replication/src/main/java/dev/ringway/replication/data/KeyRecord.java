package dev.ringway.replication.data;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * A key's version with its value or tombstone. It wraps the bytes that the disk and the network both carry: a kind
 * (0 tombstone, 1 value, 2 value with a deadline), the term, the counter, perhaps the deadline, and the value.
 */
public final class KeyRecord {
    /** Stands for no record. */
    public static final KeyRecord ABSENT = new KeyRecord(new byte[0], Version.ZERO);

    private static final byte TOMBSTONE = 0;
    private static final byte LASTING = 1;
    private static final byte EXPIRING = 2;
    private static final int HEADER = 1 + 2 * Long.BYTES;

    private final byte[] bytes;
    private final Version version;

    private KeyRecord(byte[] bytes, Version version) {
        this.bytes = bytes;
        this.version = version;
    }

    public static KeyRecord tombstone(Version version) {
        byte[] bytes = new byte[HEADER];
        header(bytes, TOMBSTONE, version);
        return new KeyRecord(bytes, version);
    }

    /** Returns a record of a value. A deadline of 0 means none. */
    public static KeyRecord of(Version version, byte[] value, long deadline) {
        byte[] bytes = new byte[HEADER + (deadline == 0 ? 0 : Long.BYTES) + value.length];
        if (deadline == 0) {
            header(bytes, LASTING, version).put(value);
        } else {
            header(bytes, EXPIRING, version).putLong(deadline).put(value);
        }
        return new KeyRecord(bytes, version);
    }

    /** Returns a lasting record whose value, of exactly this length, is written in place. */
    static KeyRecord of(Version version, int length, Consumer<ByteWriter> value) {
        byte[] bytes = new byte[HEADER + length];
        value.accept(new ByteWriter(header(bytes, LASTING, version)));
        return new KeyRecord(bytes, version);
    }

    private static ByteBuffer header(byte[] bytes, byte kind, Version version) {
        return ByteBuffer.wrap(bytes).put(kind).putLong(version.term()).putLong(version.counter());
    }

    /** Checks and wraps the bytes. None at all mean {@link #ABSENT}. */
    public static KeyRecord decode(byte[] bytes) {
        if (bytes.length == 0) {
            return ABSENT;
        }
        ByteReader in = new ByteReader(bytes);
        int kind = in.int8();
        Version version = new Version(in.int64(), in.int64());
        in.require(kind <= EXPIRING && version.term() > 0 && version.counter() > 0, "a record's header is damaged");
        in.require(kind == EXPIRING ? in.int64() != 0 : kind == LASTING || !in.hasMore(), "a record is damaged");
        return new KeyRecord(bytes, version);
    }

    public static KeyRecord read(ByteReader in) {
        return decode(in.sized(0, Integer.MAX_VALUE));
    }

    public void write(ByteWriter out) {
        out.sized(bytes, 0);
    }

    /** Returns the same content under another version. No record becomes a tombstone. */
    public KeyRecord restamp(Version stamp) {
        if (!isLive()) {
            return tombstone(stamp);
        }
        byte[] copy = bytes.clone();
        header(copy, bytes[0], stamp);
        return new KeyRecord(copy, stamp);
    }

    public Version version() {
        return version;
    }

    public boolean isAbsent() {
        return bytes.length == 0;
    }

    /** Returns whether it holds a value, expired or not. */
    public boolean isLive() {
        return !isAbsent() && bytes[0] != TOMBSTONE;
    }

    /** Returns whether it is a tombstone or has a deadline, so that it should go some day. */
    public boolean isPerishable() {
        return !isAbsent() && bytes[0] != LASTING;
    }

    public Sighting sighting() {
        return new Sighting(version, isLive());
    }

    /** Returns the last millisecond in which the key exists, or 0 if it has no deadline. */
    public long deadline() {
        return !isAbsent() && bytes[0] == EXPIRING ? ByteBuffer.wrap(bytes).getLong(HEADER) : 0;
    }

    public boolean isExpired(long wallMillis) {
        long deadline = deadline();
        return deadline != 0 && wallMillis > deadline;
    }

    /** Returns a copy of a live record's value. */
    public byte[] value() {
        return Arrays.copyOfRange(bytes, valueStart(), bytes.length);
    }

    /** Returns the length of its value, or -1 if it has none. */
    public int valueLength() {
        return isLive() ? bytes.length - valueStart() : -1;
    }

    /** Returns the first byte of a value that has one. */
    public byte firstByte() {
        return bytes[valueStart()];
    }

    /** Returns it with its value cut after the {@link #firstByte}. That is for looking at, and must never be stored. */
    public KeyRecord head() {
        return new KeyRecord(Arrays.copyOf(bytes, valueStart() + 1), version);
    }

    private int valueStart() {
        return bytes[0] == EXPIRING ? HEADER + Long.BYTES : HEADER;
    }

    /** Returns the encoding, which the caller must not change. */
    public byte[] bytes() {
        return bytes;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof KeyRecord record && Arrays.equals(bytes, record.bytes);
    }

    @Override
    public int hashCode() {
        return version.hashCode();
    }
}
