package dev.ringway.store.rocksdb;

import dev.ringway.replication.host.Storage;
import dev.ringway.store.folder.DataFolder;
import dev.ringway.store.folder.DiskSpace;
import dev.ringway.store.folder.NodeFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.Status;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** One RocksDB with one column family. Any failure is a {@link NodeFailure}. */
public final class RocksStorage implements Storage, AutoCloseable {
    private final Path path;
    private final String node;
    private final Tuning tuning;
    private final RocksDB database;
    private final WriteBatch batch = new WriteBatch();
    private final WriteOptions unsynced = new WriteOptions();
    private final SyncMarks marks = new SyncMarks();
    private @Nullable Syncer syncer;
    private Runnable beforeCommit = () -> {};

    private RocksStorage(DataFolder folder, String node, long memory, boolean create) {
        path = folder.privateDatabase();
        this.node = node;
        tuning = new Tuning(memory, DiskSpace.usualReserve(path), create);
        try {
            LogRepair.run(path, tuning.options);
            // Opening flushes what the log held into synced files, so all that can be read is durable.
            database = RocksDB.open(tuning.options, path.toString());
        } catch (RocksDBException | IOException e) {
            List.of(batch, unsynced).forEach(AbstractNativeReference::close);
            tuning.close();
            NodeFailure failure = failure(e);
            if (failure.isOutOfSpace()) {
                // RocksDB keeps the diary of each try, and drops old ones only once it has opened.
                path.resolve("LOG").toFile().delete();
            }
            throw failure;
        }
    }

    /**
     * Opens the folder's database.
     *
     * @param create whether there may be none yet
     */
    public static RocksStorage open(DataFolder folder, String node, long memory, boolean create) {
        NativeLibrary.load(folder.path());
        return new RocksStorage(folder, node, memory, create);
    }

    /**
     * Starts to take writes.
     *
     * @param beforeCommit runs before each batch is applied, which takes a while
     * @param beforeSync runs before the log is written, on another thread
     * @param synced takes each ticket that has become durable, on another thread
     */
    public void start(Runnable beforeCommit, Runnable beforeSync, LongConsumer synced, Consumer<NodeFailure> failed) {
        this.beforeCommit = beforeCommit;
        syncer = new Syncer(database, marks, beforeSync, synced, e -> failed.accept(failure(e)));
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        try {
            return database.get(key);
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    @Override
    public void scan(byte[] from, byte[] to, Visitor visitor) {
        try (Slice end = new Slice(to);
                ReadOptions options = new ReadOptions().setIterateUpperBound(end);
                RocksIterator entries = database.newIterator(options)) {
            entries.seek(from);
            while (entries.isValid() && visitor.visit(entries.key(), entries.value())) {
                entries.next();
            }
            entries.status();
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    @Override
    public void put(byte[] key, byte[] value) {
        attempt(() -> batch.put(key, value));
    }

    @Override
    public void delete(byte[] key) {
        attempt(() -> batch.delete(key));
    }

    @Override
    public void deleteRange(byte[] from, byte[] to) {
        attempt(() -> batch.deleteRange(from, to));
    }

    @Override
    public void commit() {
        beforeCommit.run();
        attempt(() -> {
            batch.putLogData(marks.next());
            database.write(unsynced, batch);
        });
        marks.setCommitted(marks.committed() + 1);
        batch.clear();
    }

    /** RocksDB blocks writes when every write buffer is full, and delays them when level 0 has too many files. */
    @Override
    public boolean isBehind() {
        try {
            return database.getLongProperty("rocksdb.num-immutable-mem-table")
                            >= tuning.options.maxWriteBufferNumber() - 1
                    || Integer.parseInt(database.getProperty("rocksdb.num-files-at-level0"))
                            >= tuning.options.level0SlowdownWritesTrigger() * 3 / 4;
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    @Override
    public void sync(long ticket) {
        if (syncer == null) {
            throw new IllegalStateException("the storage has not been started");
        }
        syncer.request(ticket);
    }

    /** Returns a new view for other threads, which the caller closes before this. */
    public SlotSpace space() {
        return new SlotSpace(database, this, tuning.options.writeBufferSize(), tuning.options.maxCompactionBytes());
    }

    private interface Step {
        void run() throws RocksDBException;
    }

    private void attempt(Step step) {
        try {
            step.run();
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    private NodeFailure failure(Exception cause) {
        Status status = cause instanceof RocksDBException rocks ? rocks.getStatus() : null;
        Status.Code code = status == null ? null : status.getCode();
        // The latter is what RocksDB says of a database that should be there and is not.
        if (code == Status.Code.Corruption || code == Status.Code.InvalidArgument) {
            return NodeFailure.needsReplacing(path + " is damaged (" + cause.getMessage() + ")", node);
        }
        String message = path + " cannot be read or written: " + cause.getMessage();
        // After one failed write to the log, RocksDB refuses the next without naming the cause.
        boolean full = NodeFailure.hasNoRoom(path) || (status != null && status.getSubCode() == Status.SubCode.NoSpace);
        return full ? NodeFailure.outOfSpace(message, cause) : NodeFailure.of(path, message, cause);
    }

    /** Closes it, once no other thread uses it. What was not synced may be lost. */
    @Override
    public void close() {
        if (syncer != null) {
            syncer.close();
        }
        database.close();
        batch.close();
        unsynced.close();
        tuning.close();
    }
}
