package dev.ringway.store.rocksdb;

import dev.ringway.store.folder.DiskSpace;
import dev.ringway.store.folder.NodeFailure;
import dev.ringway.store.rocksdb.DataFiles.BlobFile;
import dev.ringway.store.rocksdb.DataFiles.Piece;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets back the room of deleted and overwritten values. RocksDB compacts only when writes fill its buffers, which small
 * tombstones seldom do, and a full node never. For one thread.
 *
 * <p>It works in two stages, each in pieces that fit the free space. Changes are merged into the last level, which
 * drops the values that they hide. Large values are then only known to be dead, and their files go once the live ones
 * have been moved out. The less room there is, the smaller the gain that is worth the work.
 */
public final class Reclaimer {
    private static final Logger LOG = LoggerFactory.getLogger(Reclaimer.class);
    private static final Duration REST = Duration.ofSeconds(2);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(10);
    private static final long SMALLEST_DATABASE = 8 << 20;
    private static final long SMALLEST_GAIN = 1 << 20;

    // Shares of the data that are worth a compaction.
    private static final double WHEN_BUSY = 1.0 / 3;
    private static final double WHEN_QUIET = 1.0 / 5;
    private static final double WHEN_TIGHT = 1.0 / 10;
    private static final double BLOBS_WHEN_FULL = 1.0 / 100;

    // A store is quiet if, at its present rate, it would take this long to write each of its keys once.
    private static final double QUIET_SECONDS = 2500;
    private static final int RESTS_A_UNIT_OF_WORK = 10;

    // The mean rates at which the tables are rewritten for a busy store, and for changes that seem to hide little.
    // The latter catches a few huge values that were deleted among many small ones.
    private static final double BUSY_BYTES_A_SECOND = 2 << 20;
    private static final double UNPROMISING_BYTES_A_SECOND = 128 << 10;
    private static final double LEAST_SECONDS_WHEN_QUIET = 10;
    private static final double LEAST_SECONDS_WHEN_BUSY = 60;

    // After this long a full node looks again, since newer deletes may promise more.
    private static final double FULL_ROUND_SECONDS = 10;
    // One compaction keeps RocksDB's own from the same tables, so it must not take long.
    private static final long MOST_BLOBS_MOVED = 1 << 30;
    private static final double LEAST_SECONDS_BEFORE_RESTART = 30;

    private final SlotSpace space;
    private final DiskSpace disk;
    private final Consumer<NodeFailure> restart;
    private final double startedAt = now();
    private double mergedAt = startedAt;
    private double restUntil = startedAt;
    private double lookedAt = startedAt;
    private long writesSeen;
    private long failedAtWrite = -1;
    private long failedAtFree;

    /** {@code restart} is told when only opening the database again will let it compact. */
    public Reclaimer(SlotSpace space, DiskSpace disk, Consumer<NodeFailure> restart) {
        this.space = space;
        this.disk = disk;
        this.restart = restart;
        writesSeen = space.writes();
    }

    /** Does what is due, and returns how long to rest. */
    public Duration run() {
        DataFiles files = space.files();
        disk.keepBallast(files.bytes());
        long writes = space.writes();
        double began = now();
        boolean quiet = (double) (writes - writesSeen) * QUIET_SECONDS <= (double) files.entries() * (began - lookedAt);
        writesSeen = writes;
        lookedAt = began;
        boolean full = disk.isFull();
        boolean hopeless = writes == failedAtWrite && disk.free() < failedAtFree + SMALLEST_GAIN;
        if (hopeless || (!full && files.bytes() < SMALLEST_DATABASE)) {
            return REST;
        }
        try {
            if (disk.isTight() || began >= restUntil) {
                merge(files, quiet);
                restUntil = now() + (now() - began) * RESTS_A_UNIT_OF_WORK;
            }
            collectBlobs(quiet);
        } catch (IllegalStateException e) {
            if (space.isClosing()) {
                return REST;
            }
            giveUp(e);
            return AFTER_FAILURE;
        }
        double worked = Math.min(now() - began, FULL_ROUND_SECONDS);
        return REST.plusMillis((long) (worked * 1000));
    }

    private void merge(DataFiles files, boolean quiet) {
        double began = now();
        boolean full = disk.isFull();
        double least;
        if (full || hasEarned(files, UNPROMISING_BYTES_A_SECOND, quiet)) {
            least = 0;
        } else if (disk.isTight()) {
            least = WHEN_TIGHT;
        } else if (quiet || hasEarned(files, BUSY_BYTES_A_SECOND, false)) {
            least = WHEN_QUIET;
        } else {
            return;
        }
        long lastWrite = space.writes();
        if (files.newestShare() > least && makeRoom(files.tableBytes())) {
            space.flush();
            // Writes to the same few keys have collapsed in the flush.
            DataFiles flushed = space.files();
            if (flushed.newestShare() > least) {
                // Level 0 moves down whole for any of its keys, and is cut into pieces on the way.
                flushed.newestKey().ifPresent(key -> space.compact(key, key));
            }
            mergedAt = now();
        }
        while (full == disk.isFull() && !(full && now() - began > FULL_ROUND_SECONDS)) {
            Optional<Piece> piece = space.files().densest(lastWrite).filter(densest -> densest.share() > least);
            if (piece.isEmpty() || !makeRoom(piece.get().bytes())) {
                return;
            }
            space.compact(piece.get().table().smallestKey(), piece.get().table().largestKey());
            mergedAt = now();
        }
    }

    private boolean hasEarned(DataFiles files, double bytesASecond, boolean quiet) {
        double least = quiet ? LEAST_SECONDS_WHEN_QUIET : LEAST_SECONDS_WHEN_BUSY;
        return now() - mergedAt >= Math.max(least, (double) files.tableBytes() / bytesASecond);
    }

    /** Returns whether a compaction of tables is worth trying. It may need much less room than they take now. */
    private boolean makeRoom(long tableBytes) {
        return disk.makeRoom(space.roomFor(tableBytes)) >= space.roomToFlush();
    }

    /** RocksDB can only empty the oldest files, and it rewrites every table to do so. */
    private void collectBlobs(boolean quiet) {
        DataFiles files = space.files();
        double share = disk.isFull() ? BLOBS_WHEN_FULL : disk.isTight() ? WHEN_TIGHT : quiet ? WHEN_QUIET : WHEN_BUSY;
        long worthwhile = Math.max(SMALLEST_GAIN, (long) (share * (double) files.bytes()));
        if (disk.isFull()) {
            worthwhile = Math.min(worthwhile, MOST_BLOBS_MOVED);
        }
        if (files.blobGarbage() < worthwhile) {
            return;
        }
        // Bounded, since writes may make garbage as fast as this takes it away.
        for (int left = space.blobFiles().size(); left > 0 && files.blobGarbage() > worthwhile / 2; ) {
            List<BlobFile> blobs = space.blobFiles();
            int oldest = oldestThatFit(blobs, files, files.blobGarbage() - worthwhile / 2);
            if (oldest == 0) {
                return;
            }
            space.emptyOldestBlobFiles(oldest, blobs.size());
            left -= oldest;
            files = space.files();
        }
    }

    private int oldestThatFit(List<BlobFile> blobs, DataFiles files, long wanted) {
        long forTables = space.roomFor(files.tableBytes());
        long live = 0;
        long garbage = 0;
        long room = 0;
        int count = 0;
        for (; count < blobs.size() && garbage < wanted; count++) {
            live += blobs.get(count).bytes() - blobs.get(count).garbage();
            garbage += blobs.get(count).garbage();
            room = count == 0 ? disk.makeRoom(forTables + live) - forTables : room;
            // Half, because RocksDB takes a share of the files, and their number grows while it works.
            long limit = count == 0 ? room : Math.min(room / 2, Math.max(MOST_BLOBS_MOVED, files.tableBytes()));
            if (live > limit) {
                break;
            }
        }
        return count;
    }

    private void giveUp(IllegalStateException cause) {
        // Once it has run out of room, RocksDB wants twice a compaction's input to be free, until it is opened again.
        // The Java API has no code for that refusal.
        boolean refused = cause.getCause() instanceof RocksDBException rocks
                && rocks.getStatus() != null
                && rocks.getStatus().getCode() == Status.Code.Undefined;
        if (!refused) {
            failedAtWrite = space.writes();
            failedAtFree = disk.free();
            LOG.warn("Cannot compact, and will try again after deletes or with more room: {}", cause.getMessage());
        } else if (now() - startedAt > LEAST_SECONDS_BEFORE_RESTART) {
            restart.accept(NodeFailure.outOfSpace("a compaction has run out of disk space", cause));
        }
    }

    private static double now() {
        return (double) System.nanoTime() / 1e9;
    }
}
