package dev.ringway.store.rocksdb;

import dev.ringway.store.folder.Descriptors;
import java.util.List;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.WALRecoveryMode;

/** RocksDB's options, and the native objects that they point to. */
final class Tuning implements AutoCloseable {
    private static final int WRITE_BUFFERS = 3;
    private static final int BLOOM_BITS_A_KEY = 10;
    private static final int SMALLEST_BLOB = 16 << 10;
    private static final int CACHE_SHARD_BITS = 2;
    // Pinned, so that a later RocksDB still writes files that the last release can read.
    private static final int TABLE_FORMAT = 6;

    private static final long SMALLEST_FILE = 512 << 10;
    private static final int FILES_IN_RESERVE = 32;
    private static final int FILES_A_LEVEL = 4;

    final Options options = new Options();
    private final LRUCache cache;
    private final BloomFilter filter = new BloomFilter(BLOOM_BITS_A_KEY);

    /**
     * Write buffers take at most half of {@code memory}, and the rest caches data, indexes and filters. A compaction
     * takes about a quarter of {@code reserve}, which leaves room for the ballast and for a second one.
     */
    Tuning(long memory, long reserve, boolean create) {
        long file = Math.max(SMALLEST_FILE, reserve / FILES_IN_RESERVE);
        long writeBuffer = Math.min(file, memory / 2 / WRITE_BUFFERS);
        cache = new LRUCache(memory - WRITE_BUFFERS * writeBuffer, CACHE_SHARD_BITS, false, 0.5);
        options.setCreateIfMissing(create)
                // The default mode silently drops everything after a damaged byte.
                .setWalRecoveryMode(WALRecoveryMode.TolerateCorruptedTailRecords)
                // The thread that syncs also writes the log, which spares the loop a system call.
                .setManualWalFlush(true)
                // A failed write must stop the node, and not be retried behind its back.
                .setMaxBgErrorResumeCount(0)
                .setMaxOpenFiles(Descriptors.ofProcess().files())
                .setAvoidUnnecessaryBlockingIO(true)
                .setAllowConcurrentMemtableWrite(false)
                .setWriteBufferSize(writeBuffer)
                .setMaxWriteBufferNumber(WRITE_BUFFERS)
                .setTargetFileSizeBase(file)
                .setMaxBytesForLevelBase(FILES_A_LEVEL * file)
                .setMaxCompactionBytes(2 * FILES_A_LEVEL * file)
                .setManifestPreallocationSize(file / 8)
                .setMemtableWholeKeyFiltering(true)
                .setMemtablePrefixBloomSizeRatio(0.02)
                .setMaxBackgroundJobs(
                        Math.max(2, Math.min(8, Runtime.getRuntime().availableProcessors())))
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                // Large values lie apart from the keys, so that compaction does not copy them again and again.
                .setEnableBlobFiles(true)
                .setMinBlobSize(SMALLEST_BLOB)
                .setBlobFileSize(file)
                .setEnableBlobGarbageCollection(true)
                // Only the Reclaimer moves them. RocksDB would move a quarter at once, whatever is dead or free.
                .setBlobGarbageCollectionAgeCutoff(0)
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setKeepLogFileNum(3)
                .setStatsDumpPeriodSec(0)
                .setTableFormatConfig(new BlockBasedTableConfig()
                        .setFormatVersion(TABLE_FORMAT)
                        .setBlockCache(cache)
                        .setFilterPolicy(filter)
                        // In pieces and in the cache, so that memory does not grow with the data.
                        .setCacheIndexAndFilterBlocks(true)
                        .setIndexType(IndexType.kTwoLevelIndexSearch)
                        .setPartitionFilters(true)
                        .setPinL0FilterAndIndexBlocksInCache(true));
    }

    @Override
    public void close() {
        List.of(options, cache, filter).forEach(AbstractNativeReference::close);
    }
}
