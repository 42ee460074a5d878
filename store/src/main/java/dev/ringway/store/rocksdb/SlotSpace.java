package dev.ringway.store.rocksdb;

import dev.ringway.plan.SlotRange;
import dev.ringway.replication.data.Key;
import dev.ringway.replication.host.Storage;
import java.util.List;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.rocksdb.CompactRangeOptions;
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
    private static final double TOLERATED_BLOB_GARBAGE = 0.1;

    private final RocksDB database;
    private final Storage storage;
    private final double usualBlobCutoff;
    private final ReadWriteLock use = new ReentrantReadWriteLock();
    private final CompactRangeOptions compaction = new CompactRangeOptions()
            // Or a file that sinks to the last level unread would keep what was erased.
            .setBottommostLevelCompaction(CompactRangeOptions.BottommostLevelCompaction.kForceOptimized)
            .setExclusiveManualCompaction(false)
            // The flag must exist before a compaction starts, for close to be able to raise it.
            .setCanceled(false);
    private boolean closed;

    /** The first records of a slot, which cover {@code share} of its hashes. */
    public record Sample(int records, long bytes, double share) {}

    SlotSpace(RocksDB database, Storage storage, double usualBlobCutoff) {
        this.database = database;
        this.storage = storage;
        this.usualBlobCutoff = usualBlobCutoff;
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

    /** Rewrites the files of these slots without what was erased. That takes long, and holds up no other call. */
    public void reclaim(List<SlotRange> ranges) {
        whileOpen(() -> {
            for (SlotRange slots : ranges) {
                database.compactRange(
                        database.getDefaultColumnFamily(),
                        Key.bound(slots.first(), 0),
                        Key.bound(slots.last(), Key.HASHES),
                        compaction);
            }
            if (blobBytes("live-blob-file-garbage-size") > TOLERATED_BLOB_GARBAGE * blobBytes("live-blob-file-size")) {
                rewriteBlobs();
            }
            return ranges;
        });
    }

    private double blobBytes(String property) throws RocksDBException {
        return (double) database.getLongProperty("rocksdb." + property);
    }

    /** A file of large values holds some of every slot, and goes only when those that stay have all been moved. */
    private void rewriteBlobs() throws RocksDBException {
        collectOldestBlobs(1);
        try {
            database.compactRange(database.getDefaultColumnFamily(), null, null, compaction);
        } finally {
            collectOldestBlobs(usualBlobCutoff);
        }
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

    /** Cuts a compaction short, and returns once no call is in the database. */
    @Override
    public void close() {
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
