package dev.ringway.datatypes.value;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/** The payload of {@code DUMP} and {@code RESTORE}: a value as in a Redis RDB file, that format's version, and a CRC. */
public final class Dump {
    // Redis 5's, which every later Redis and Valkey accepts.
    private static final short VERSION = 9;
    private static final int FOOTER = Short.BYTES + Long.BYTES;
    private static final long JONES_POLYNOMIAL = 0x95ac9329ac4bc9b5L;
    private static final long[] CRC_TABLE = crcTable();

    private Dump() {}

    public static byte[] of(byte[] stored) {
        ByteArrayOutputStream out = new ByteArrayOutputStream(stored.length + 2 * FOOTER);
        Viewer text = (bytes, from, to) -> {
            writeLength(out, to - from);
            out.write(bytes, from, to - from);
        };
        if (Type.of(stored) == Type.STRING) {
            out.write(RdbReader.STRING);
            text.bulk(stored, Type.CONTENT, stored.length);
        } else {
            Hash hash = new Hash(stored);
            out.write(RdbReader.HASH);
            writeLength(out, hash.size());
            while (hash.next()) {
                hash.showField(text);
                hash.showValue(text);
            }
        }
        int body = out.size();
        out.writeBytes(new byte[FOOTER]);
        ByteBuffer payload = ByteBuffer.wrap(out.toByteArray()).order(LITTLE_ENDIAN);
        payload.position(body).putShort(VERSION);
        return payload.putLong(crc(payload.array(), payload.position())).array();
    }

    private static void writeLength(ByteArrayOutputStream out, int length) {
        if (length < 1 << 6) {
            out.write(length);
        } else if (length < 1 << 14) {
            out.write(0x40 | (length >> 8));
            out.write(length);
        } else {
            out.write(0x80);
            out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(length).array());
        }
    }

    /**
     * Returns the stored value that a payload holds. Any version is taken, because Redis and Valkey give a new
     * encoding a new type, and an unknown type is refused.
     */
    public static byte[] restore(byte[] payload) {
        int checked = payload.length - Long.BYTES;
        if (payload.length < FOOTER
                || ByteBuffer.wrap(payload).order(LITTLE_ENDIAN).getLong(checked) != crc(payload, checked)) {
            throw new Refusal("ERR DUMP payload version or checksum are wrong");
        }
        return RdbReader.read(ByteBuffer.wrap(payload, 0, payload.length - FOOTER));
    }

    private static long crc(byte[] bytes, int length) {
        long crc = 0;
        for (int at = 0; at < length; at++) {
            crc = CRC_TABLE[((int) crc ^ bytes[at]) & 0xff] ^ (crc >>> 8);
        }
        return crc;
    }

    private static long[] crcTable() {
        long[] table = new long[256];
        for (int entry = 0; entry < table.length; entry++) {
            table[entry] = entry;
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                table[entry] = (table[entry] >>> 1) ^ (-(table[entry] & 1) & JONES_POLYNOMIAL);
            }
        }
        return table;
    }
}
