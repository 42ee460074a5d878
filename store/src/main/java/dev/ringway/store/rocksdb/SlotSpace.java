package dev.ringway.store.rocksdb;

import dev.ringway.plan.SlotRange;
import dev.ringway.replication.data.Key;
import dev.ringway.replication.host.Storage;
import java.util.List;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.FlushOptions;
import org.rocksdb.MutableColumnFamilyOptions;
import org.rocksdb.Range;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.SizeApproximationFlag;
import org.rocksdb.Slice;

/** Measures and frees the room that slots take. Thread-safe. It must be closed before its storage. */
public final class SlotSpace implements AutoCloseable {
    private static final int SAMPLE_RECORDS = 32;
    private static final long SAMPLE_BYTES = 256 << 10;

    private final RocksDB database;
    private final Storage storage;
    private final long writeBuffer;
    private final long largestCompaction;
    private final ReadWriteLock use = new ReentrantReadWriteLock();
    private final CompactRangeOptions compaction = new CompactRangeOptions()
            // Or a file that sinks to the last level unread would keep what was erased.
            .setBottommostLevelCompaction(CompactRangeOptions.BottommostLevelCompaction.kForceOptimized)
            .setExclusiveManualCompaction(false)
            // The flag must exist before a compaction starts, for close to be able to raise it.
            .setCanceled(false);
    private volatile boolean closing;
    private boolean closed;

    /** The first records of a slot, which cover {@code share} of its hashes. */
    public record Sample(int records, long bytes, double share) {}

    SlotSpace(RocksDB database, Storage storage, long writeBuffer, long largestCompaction) {
        this.database = database;
        this.storage = storage;
        this.writeBuffer = writeBuffer;
        this.largestCompaction = largestCompaction;
    }

    /** Returns a number that rises with each write. */
    public long writes() {
        return whileOpen(database::getLatestSequenceNumber);
    }

    public Sample sample(int slot) {
        Sampling sampling = new Sampling();
        return whileOpen(() -> {
            storage.scan(Key.bound(slot, 0), Key.bound(slot, Key.HASHES), sampling);
            return new Sample(sampling.records, sampling.bytes, (double) sampling.reached / Key.HASHES);
        });
    }

    private static final class Sampling implements Storage.Visitor {
        int records;
        long bytes;
        long reached = Key.HASHES;

        @Override
        public boolean visit(byte[] key, byte[] value) {
            if (records == SAMPLE_RECORDS || bytes >= SAMPLE_BYTES) {
                reached = Math.max(1, Key.stored(key).hash());
                return false;
            }
            records++;
            bytes += key.length + value.length;
            return true;
        }
    }

    /** Returns about how much of the tables lies in these slots, erased or not. */
    public long diskBytes(SlotRange slots) {
        return whileOpen(() -> {
            try (Slice from = new Slice(Key.bound(slots.first(), 0));
                    Slice to = new Slice(Key.bound(slots.last(), Key.HASHES))) {
                return database.getApproximateSizes(List.of(new Range(from, to)), SizeApproximationFlag.INCLUDE_FILES)[
                        0];
            }
        });
    }

    /** Rewrites the tables of these slots without what was erased. That takes long. */
    public void reclaim(List<SlotRange> ranges) {
        ranges.forEach(slots -> compact(Key.bound(slots.first(), 0), Key.bound(slots.last(), Key.HASHES)));
    }

    DataFiles files() {
        return whileOpen(() -> new DataFiles(database));
    }

    List<DataFiles.BlobFile> blobFiles() {
        return whileOpen(() -> DataFiles.blobFiles(database));
    }

    /** Returns the room for a table and for the next log, which RocksDB allocates ahead. */
    long roomToFlush() {
        return 2 * writeBuffer;
    }

    /** Returns about the room that compacting these tables needs. RocksDB takes a few of them at a time. */
    long roomFor(long tableBytes) {
        return roomToFlush() + Math.min(tableBytes, largestCompaction);
    }

    void flush() {
        whileOpen(() -> {
            try (FlushOptions options = new FlushOptions()) {
                database.flush(options.setWaitForFlush(true));
                return options;
            }
        });
    }

    /** Merges the tables that hold these keys into the last level. There is room for only one such call at a time. */
    synchronized void compact(byte @Nullable [] first, byte @Nullable [] last) {
        whileOpen(() -> {
            database.compactRange(database.getDefaultColumnFamily(), first, last, compaction);
            return compaction;
        });
    }

    /** A file of large values holds some of every slot, and goes only when those that stay have all been moved. */
    synchronized void emptyOldestBlobFiles(int oldest, int all) {
        whileOpen(() -> {
            try {
                // RocksDB rounds down.
                collectOldestBlobs(Math.min(1, (oldest + 0.5) / all));
                compact(null, null);
            } finally {
                collectOldestBlobs(0);
            }
            return oldest;
        });
    }

    private void collectOldestBlobs(double share) throws RocksDBException {
        database.setOptions(MutableColumnFamilyOptions.builder()
                .setBlobGarbageCollectionAgeCutoff(share)
                .build());
    }

    private interface Work<T> {
        T run() throws RocksDBException;
    }

    private <T> T whileOpen(Work<T> work) {
        use.readLock().lock();
        try {
            if (closed) {
                throw new IllegalStateException("the storage is closed");
            }
            return work.run();
        } catch (RocksDBException e) {
            throw new IllegalStateException(e.getMessage(), e);
        } finally {
            use.readLock().unlock();
        }
    }

    boolean isClosing() {
        return closing;
    }

    /** Cuts a compaction short, and returns once no call is in the database. */
    @Override
    public void close() {
        closing = true;
        compaction.setCanceled(true);
        use.writeLock().lock();
        try {
            closed = true;
            compaction.close();
        } finally {
            use.writeLock().unlock();
        }
    }
}
