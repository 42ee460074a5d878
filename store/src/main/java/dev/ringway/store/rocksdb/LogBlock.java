package dev.ringway.store.rocksdb;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One block of a write-ahead log, in the format of RocksDB's {@code db/log_format.h}. A record is cut into fragments
 * that cross no block. Each has a header of a masked CRC-32C of its type and data, its length and its type.
 */
final class LogBlock {
    static final int BYTES = 32 << 10;

    private static final int HEADER = 7;
    private static final int LENGTH_AT = 4;
    private static final int TYPE_AT = 6;
    private static final int FULL = 1;
    private static final int FIRST = 2;
    private static final int LAST = 4;
    private static final int MASK_ROTATION = 15;
    private static final int MASK_DELTA = 0xa282ead8;
    private static final int SECTOR = 512;

    /** Why a fragment cannot be read. */
    enum Flaw {
        /** The file ends within it. */
        CUT_SHORT,
        /** It has a sector of zeros, as when the file's length reached the disk and that sector did not. */
        ZEROED,
        /** No crash explains it. */
        ALTERED
    }

    private final byte[] bytes = new byte[BYTES];
    private final ByteBuffer numbers = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    private final CRC32C checksum = new CRC32C();
    private int size;

    /** Reads the next block, and returns whether there was one. */
    boolean readFrom(InputStream log) throws IOException {
        size = log.readNBytes(bytes, 0, BYTES);
        return size > 0;
    }

    /** Returns whether a fragment should start here. A block's last few bytes are padding. */
    boolean expectsFragment(int at) {
        return at < size && at + HEADER <= BYTES;
    }

    boolean isIntact(int at) {
        if (endOf(at) > size || bytes[at + TYPE_AT] < FULL || bytes[at + TYPE_AT] > LAST) {
            return false;
        }
        checksum.reset();
        checksum.update(bytes, at + TYPE_AT, endOf(at) - at - TYPE_AT);
        return hasChecksum(at);
    }

    int endOf(int at) {
        return at + HEADER + (at + HEADER > size ? 0 : numbers.getChar(at + LENGTH_AT));
    }

    boolean startsRecord(int at) {
        return bytes[at + TYPE_AT] == FULL || bytes[at + TYPE_AT] == FIRST;
    }

    boolean endsRecord(int at) {
        return bytes[at + TYPE_AT] == FULL || bytes[at + TYPE_AT] == LAST;
    }

    SyncMarks.@Nullable Mark markOf(int at) {
        return SyncMarks.atEndOf(bytes, at + HEADER, endOf(at));
    }

    Flaw flawOf(int at) {
        if (isIntactButForLength(at)) {
            return Flaw.ALTERED;
        }
        if (endOf(at) > size && size < BYTES) {
            return Flaw.CUT_SHORT;
        }
        for (int sector = at / SECTOR * SECTOR; sector < Math.min(endOf(at), size); sector += SECTOR) {
            // The first sector may have reached the disk earlier, with only what came before this fragment.
            if (IntStream.range(Math.max(at, sector), Math.min(sector + SECTOR, size))
                    .allMatch(index -> bytes[index] == 0)) {
                return Flaw.ZEROED;
            }
        }
        return Flaw.ALTERED;
    }

    /** The checksum does not cover the length, and one that points past the file's end looks like a crash. */
    private boolean isIntactButForLength(int at) {
        checksum.reset();
        for (int index = at + TYPE_AT; index < size; index++) {
            checksum.update(bytes[index]);
            if (hasChecksum(at)) {
                return true;
            }
        }
        return false;
    }

    private boolean hasChecksum(int at) {
        return Integer.rotateRight((int) checksum.getValue(), MASK_ROTATION) + MASK_DELTA == numbers.getInt(at);
    }
}
