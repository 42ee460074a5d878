package dev.ringway.store.rocksdb;

import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** Syncs the log on a thread of its own. One sync answers every request that came while the last one ran. */
final class Syncer implements AutoCloseable {
    private final SyncMarks marks;
    private final Runnable beforeSync;
    private final Thread thread;
    private volatile long requested;
    private volatile boolean closed;

    Syncer(
            RocksDB database,
            SyncMarks marks,
            Runnable beforeSync,
            LongConsumer synced,
            Consumer<RocksDBException> failed) {
        this.marks = marks;
        this.beforeSync = beforeSync;
        thread = new Thread(
                () -> {
                    try {
                        serve(database, synced);
                    } catch (RocksDBException e) {
                        failed.accept(e);
                    }
                },
                "ringway-sync");
        thread.setDaemon(true);
        thread.start();
    }

    private void serve(RocksDB database, LongConsumer synced) throws RocksDBException {
        for (long done = 0; !closed; ) {
            long ticket = requested;
            if (ticket == done) {
                LockSupport.park();
            } else {
                beforeSync.run();
                long batch = marks.committed();
                database.flushWal(true);
                marks.setSynced(batch);
                synced.accept(ticket);
                done = ticket;
            }
        }
    }

    void request(long ticket) {
        requested = ticket;
        LockSupport.unpark(thread);
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
