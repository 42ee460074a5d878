package dev.ringway.store.folder;

import java.io.File;
import java.nio.file.Path;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Calls a disk full while RocksDB still has room to flush, compact and log deletes. On a disk that is small or filling,
 * up to half of that reserve is held in a ballast file, which counts as free. Thread-safe.
 */
public final class DiskSpace {
    private static final Logger LOG = LoggerFactory.getLogger(DiskSpace.class);
    private static final long USUAL_RESERVE = 1L << 30;
    private static final int RESERVES_WITHOUT_BALLAST = 4;
    private static final long BALLAST_FOR_NO_DATA = 16 << 20;

    private final File folder;
    private final BallastFile ballast;
    private final long usualReserve;
    private final long reserve;
    private volatile boolean full;
    private volatile boolean nearlyOut;

    public DiskSpace(DataFolder folder, OptionalLong reserve) {
        this.folder = folder.path().toFile();
        ballast = folder.ballast();
        usualReserve = usualReserve(folder.path());
        this.reserve = reserve.orElse(usualReserve);
    }

    /** Returns 1 GiB, or a third of a small disk. RocksDB's files and compactions are sized to fit in it. */
    public static long usualReserve(Path folder) {
        long total = folder.toFile().getTotalSpace();
        return total == 0 ? USUAL_RESERVE : Math.min(USUAL_RESERVE, total / 3);
    }

    /** Looks at the disk, and returns whether it is full. */
    public synchronized boolean review() {
        long free = free();
        nearlyOut = free < usualReserve / 8;
        free += ballast.size();
        // A margin, so that each flush and compaction does not turn writes off and on.
        boolean now = free < (full ? reserve + reserve / 16 : reserve);
        if (now && !full) {
            LOG.warn(
                    "{} has {} MiB free, under the reserve of {} MiB, so writes to its slots are refused",
                    folder,
                    free >> 20,
                    reserve >> 20);
        } else if (full && !now) {
            LOG.info("{} has room again", folder);
        }
        full = now;
        return now;
    }

    /** Returns what the last review found. */
    public boolean isFull() {
        return full;
    }

    /** Returns whether the disk is full, or soon may be. */
    public boolean isTight() {
        return full || free() + ballast.size() < reserve + reserve / 2;
    }

    /** Returns the bytes that can be written now. */
    public long free() {
        return folder.getUsableSpace();
    }

    /** Gives up the ballast if less than this is free, and returns what is free then. */
    public long makeRoom(long bytes) {
        if (free() < bytes) {
            ballast.release();
        }
        return free();
    }

    /** Gives up the ballast if RocksDB needs its room to turn the log into tables. */
    public void makeRoomToStart() {
        makeRoom(usualReserve / 4);
        review();
    }

    /**
     * Gives up the ballast if the last review found next to nothing free. That waits until the node has something to
     * write, since the program that fills the disk would take this room too.
     */
    public void beforeWrite() {
        if (nearlyOut && ballast.size() > 0) {
            makeRoom(usualReserve / 8);
        }
    }

    /** Sizes the ballast for compacting this much data. It may take seconds. */
    public void keepBallast(long dataBytes) {
        boolean more = true;
        while (more) {
            long room = free() + ballast.size();
            long wanted = room > RESERVES_WITHOUT_BALLAST * USUAL_RESERVE
                    ? 0
                    : Math.min(Math.min(reserve, usualReserve) / 2, BALLAST_FOR_NO_DATA + dataBytes);
            long affordable = Math.max(ballast.size(), room - usualReserve / 4);
            more = ballast.approach(Math.min(wanted, affordable));
        }
    }
}
