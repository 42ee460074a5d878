package dev.ringway.store.rocksdb;

import dev.ringway.plan.SlotTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.rocksdb.LiveFileMetaData;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/**
 * What the database's files hold at one moment, from their metadata alone. An entry above the last level is a
 * <em>change</em>: it may hide an older value, whose room comes back only when the two are compacted together.
 */
final class DataFiles {
    // Each slot's entry, promise and intent, which take next to no room.
    private static final long SLOT_STATE_ENTRIES = 3L * SlotTable.SLOTS;
    // As db/blob/blob_file_meta.cc prints it. The Java API has no other way to these figures.
    private static final Pattern BLOB_FILE =
            Pattern.compile("total_blob_bytes: (\\d+) [^\\n]* garbage_blob_bytes: (\\d+)");

    /**
     * A table of changes, which can be compacted in one step.
     *
     * @param share how many changes it has for each entry beneath them
     * @param bytes the size of the changes and of what lies beneath them
     */
    record Piece(LiveFileMetaData table, double share, long bytes) {}

    record BlobFile(long bytes, long garbage) {}

    private final List<LiveFileMetaData> newest = new ArrayList<>();
    private final List<LiveFileMetaData> middle = new ArrayList<>();
    private final NavigableMap<byte[], LiveFileMetaData> lastLevel = new TreeMap<>(Arrays::compareUnsigned);
    private final long memtableEntries;
    private final long blobBytes;
    private final long blobGarbage;
    private final double usualEntryBytes;
    private long entries;
    private long tableBytes;

    DataFiles(RocksDB database) throws RocksDBException {
        memtableEntries = database.getLongProperty("rocksdb.num-entries-active-mem-table")
                + database.getLongProperty("rocksdb.num-entries-imm-mem-tables");
        tableBytes = database.getLongProperty("rocksdb.cur-size-all-mem-tables");
        blobBytes = database.getLongProperty("rocksdb.live-blob-file-size");
        blobGarbage = database.getLongProperty("rocksdb.live-blob-file-garbage-size");
        int last = database.numberLevels() - 1;
        List<LiveFileMetaData> tables = database.getLiveFilesMetaData();
        usualEntryBytes = tables.stream()
                .filter(table -> table.numEntries() > 0)
                .mapToDouble(table -> (double) table.size() / (double) table.numEntries())
                .average()
                .orElse(1);
        for (LiveFileMetaData table : tables) {
            tableBytes += table.size();
            if (table.level() == last) {
                lastLevel.put(table.largestKey(), table);
                entries += entriesOf(table);
            } else {
                (table.level() == 0 ? newest : middle).add(table);
            }
        }
    }

    /** After a start, RocksDB learns the counts of only a few tables at a time. */
    private long entriesOf(LiveFileMetaData table) {
        return table.numEntries() > 0 ? table.numEntries() : 1 + (long) ((double) table.size() / usualEntryBytes);
    }

    /** Returns the files of large values, oldest first. */
    static List<BlobFile> blobFiles(RocksDB database) throws RocksDBException {
        return BLOB_FILE
                .matcher(database.getProperty("rocksdb.sstables"))
                .results()
                .map(file -> new BlobFile(Long.parseLong(file.group(1)), Long.parseLong(file.group(2))))
                .toList();
    }

    /** Returns the entries of the last level. */
    long entries() {
        return entries;
    }

    /** Returns the size of the tables, with the write buffers. */
    long tableBytes() {
        return tableBytes;
    }

    long bytes() {
        return tableBytes + blobBytes;
    }

    /** Returns the bytes of large values that compaction has found to be dead, in files that still have live ones. */
    long blobGarbage() {
        return blobGarbage;
    }

    /** Returns the share of changes in the write buffers and level 0, which span all keys. */
    double newestShare() {
        long changes =
                memtableEntries + newest.stream().mapToLong(this::entriesOf).sum();
        return (double) changes / (double) (1 + Math.max(entries - SLOT_STATE_ENTRIES, entries / 8));
    }

    /** Returns a key of level 0, if that has a table. */
    Optional<byte[]> newestKey() {
        return newest.stream().findFirst().map(LiveFileMetaData::largestKey);
    }

    /** Returns the piece below level 0 with the largest share, of those that have a change as old as that write. */
    Optional<Piece> densest(long write) {
        return middle.stream()
                .filter(table -> table.smallestSeqno() <= write)
                .map(this::pieceOf)
                .max(Comparator.comparingDouble(Piece::share));
    }

    private Piece pieceOf(LiveFileMetaData table) {
        long beneath = 1;
        long bytes = table.size();
        for (LiveFileMetaData old : lastLevel.tailMap(table.smallestKey()).values()) {
            if (Arrays.compareUnsigned(old.smallestKey(), table.largestKey()) > 0) {
                break;
            }
            beneath += entriesOf(old);
            bytes += old.size();
        }
        return new Piece(table, (double) entriesOf(table) / (double) beneath, bytes);
    }
}
