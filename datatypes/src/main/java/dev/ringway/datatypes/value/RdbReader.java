package dev.ringway.datatypes.value;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;

/** Reads a string or a hash in any of the encodings that Redis and Valkey dump. The bytes are not trusted. */
final class RdbReader {
    static final int STRING = 0;
    static final int HASH = 4;
    private static final int HASH_ZIPLIST = 13;
    private static final int HASH_LISTPACK = 16;
    private static final int LAST_KNOWN_TYPE = 25;
    private static final int ZIPLIST_HEADER = 10;
    private static final int LISTPACK_HEADER = 6;
    private static final byte END = (byte) 0xff;

    private final HashWriter fields = new HashWriter(0);

    private RdbReader() {}

    static byte[] read(ByteBuffer in) {
        try {
            byte[] stored = new RdbReader().value(in);
            require(!in.hasRemaining());
            return stored;
        } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
            throw badFormat();
        }
    }

    private byte[] value(ByteBuffer in) {
        int type = unsigned(in);
        switch (type) {
            case STRING -> {
                byte[] content = string(in);
                return Type.STRING.store(content, 0, content.length);
            }
            case HASH -> {
                for (long left = length(in, unsigned(in)); left > 0; left--) {
                    add(string(in), string(in));
                }
            }
            case HASH_ZIPLIST -> addPacked(string(in), ZIPLIST_HEADER, RdbReader::ziplistEntry);
            case HASH_LISTPACK -> addPacked(string(in), LISTPACK_HEADER, RdbReader::listpackEntry);
            default ->
                throw type > LAST_KNOWN_TYPE
                        ? badFormat()
                        : new Refusal("ERR Ringway stores only strings, and hashes whose fields do not expire");
        }
        byte[] stored = fields.stored();
        require(stored.length > Type.CONTENT && !repeatsAField(new Hash(stored)));
        return stored;
    }

    private void add(byte[] field, byte[] value) {
        fields.add(field);
        fields.add(value);
    }

    // Sorted numbers, since a set of millions of small fields would take many times the hash's own memory.
    private static boolean repeatsAField(Hash hash) {
        long[] byCode = Arrays.stream(hash.positions())
                .mapToLong(at -> ((long) fieldAt(hash, at).hashCode() << Integer.SIZE) | at)
                .sorted()
                .toArray();
        Set<Span> alike = new HashSet<>();
        for (int at = 1; at < byCode.length; at++) {
            if (byCode[at] >> Integer.SIZE == byCode[at - 1] >> Integer.SIZE) {
                alike.add(fieldAt(hash, (int) byCode[at - 1]));
                if (!alike.add(fieldAt(hash, (int) byCode[at]))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static Span fieldAt(Hash hash, int position) {
        hash.moveTo(position);
        return new Span(hash.stored, hash.fieldStart, hash.fieldEnd);
    }

    private void addPacked(byte[] packed, int header, Function<ByteBuffer, byte[]> entry) {
        ByteBuffer in = ByteBuffer.wrap(packed);
        bytes(in, header);
        while (in.get(in.position()) != END) {
            add(entry.apply(in), entry.apply(in));
        }
        require(in.remaining() == 1);
    }

    private static byte[] string(ByteBuffer in) {
        int first = unsigned(in);
        return switch (first) {
            case 0xc0, 0xc1, 0xc2 -> decimal(integer(in, 1 << (first - 0xc0)));
            case 0xc3 -> {
                long compressed = length(in, unsigned(in));
                long plain = length(in, unsigned(in));
                Type.STRING.requireRoomFor(plain);
                yield expandLzf(ByteBuffer.wrap(bytes(in, compressed)), new byte[(int) plain]);
            }
            default -> bytes(in, length(in, first));
        };
    }

    private static long length(ByteBuffer in, int first) {
        if (first < 0x80) {
            return first < 0x40 ? first : ((first & 0x3f) << 8) | unsigned(in);
        }
        require(first == 0x80);
        return Integer.toUnsignedLong(in.getInt());
    }

    private static byte[] expandLzf(ByteBuffer in, byte[] out) {
        int at = 0;
        while (in.hasRemaining()) {
            int control = unsigned(in);
            if (control < 32) {
                in.get(out, at, control + 1);
                at += control + 1;
            } else {
                int length = 2 + (control >> 5) + (control >> 5 == 7 ? unsigned(in) : 0);
                int back = 1 + (((control & 0x1f) << 8) | unsigned(in));
                // Byte by byte, since the source may overlap what is being written.
                for (int end = at + length; at < end; at++) {
                    out[at] = out[at - back];
                }
            }
        }
        require(at == out.length);
        return out;
    }

    private static byte[] listpackEntry(ByteBuffer in) {
        int start = in.position();
        int first = unsigned(in);
        byte[] entry;
        if (first < 0x80) {
            entry = decimal(first);
        } else if (first < 0xc0) {
            entry = bytes(in, first & 0x3f);
        } else if (first < 0xe0) {
            int thirteenBits = ((first & 0x1f) << 8) | unsigned(in);
            entry = decimal((thirteenBits << 19) >> 19);
        } else if (first < 0xf0) {
            entry = bytes(in, ((first & 0x0f) << 8) | unsigned(in));
        } else {
            require(first <= 0xf4);
            entry = first == 0xf0
                    ? bytes(in, integer(in, Integer.BYTES))
                    : decimal(integer(in, first == 0xf4 ? Long.BYTES : first - 0xf0 + 1));
        }
        // The entry's size follows, for those who read backwards.
        int size = in.position() - start;
        bytes(in, size <= 127 ? 1 : size < 16_383 ? 2 : size < 2_097_151 ? 3 : 4);
        return entry;
    }

    private static byte[] ziplistEntry(ByteBuffer in) {
        if (unsigned(in) == 0xfe) {
            bytes(in, Integer.BYTES); // The long form of the size of the entry before.
        }
        int first = unsigned(in);
        if (first < 0xc0) {
            return bytes(in, length(in, first));
        }
        if (first > 0xf0 && first < 0xfe) {
            return decimal(first - 0xf1);
        }
        int width = switch (first) {
            case 0xfe -> 1;
            case 0xc0 -> 2;
            case 0xf0 -> 3;
            case 0xd0 -> 4;
            case 0xe0 -> 8;
            default -> throw badFormat();
        };
        return decimal(integer(in, width));
    }

    /** Reads a signed number, lowest byte first. */
    private static long integer(ByteBuffer in, int width) {
        ByteBuffer wide = ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN);
        return wide.put(Long.BYTES - width, bytes(in, width)).getLong() >> (Byte.SIZE * (Long.BYTES - width));
    }

    private static byte[] decimal(long number) {
        return Long.toString(number).getBytes(ISO_8859_1);
    }

    private static byte[] bytes(ByteBuffer in, long length) {
        require(length >= 0 && length <= in.remaining());
        byte[] bytes = new byte[(int) length];
        in.get(bytes);
        return bytes;
    }

    private static int unsigned(ByteBuffer in) {
        return Byte.toUnsignedInt(in.get());
    }

    private static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw badFormat();
        }
    }

    private static Refusal badFormat() {
        return new Refusal("ERR Bad data format");
    }
}
