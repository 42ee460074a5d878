package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.Key;
import dev.ringway.replication.data.KeyRecord;
import dev.ringway.replication.data.Row;
import dev.ringway.replication.data.Version;
import dev.ringway.replication.operation.Operation;
import dev.ringway.replication.operation.Operation.Access;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.replication.operation.Transaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs one operation, once its keys allow, and turns what it did into a read, a write or an intent. */
final class Execution implements Transaction {
    private static final int BYTES_A_KEY = 40;

    private final Tenure tenure;
    private final Job job;
    private final Operation operation;
    private final List<Cell> cells;
    private @Nullable Map<Key, Cell> cellsByKey;
    private boolean buildsOnIntent;

    private Execution(Tenure tenure, Job job) {
        this.tenure = tenure;
        this.job = job;
        operation = (Operation) job.task;
        cells = new ArrayList<>(job.keys.size());
    }

    /** Returns whether the job ran. If not, the slot is woken when it might. */
    static boolean tryRun(Tenure tenure, Job job) {
        Execution execution = new Execution(tenure, job);
        if (!execution.load()) {
            return false;
        }
        tenure.began(job);
        execution.operation.run(execution);
        execution.commit();
        job.meetCondition();
        return true;
    }

    /** Starts to settle the keys of a job that waits in line. Returns false if there was no need. */
    static boolean prefetch(Tenure tenure, Job job) {
        if (job.prefetched || tenure.keys().isSwept()) {
            return false;
        }
        job.prefetched = true;
        if (((Operation) job.task).access() != Access.OVERWRITE) {
            job.keys.forEach(key -> tenure.keys().known(key, job.slot::wake));
        }
        return true;
    }

    private boolean load() {
        Access access = operation.access();
        Keys keys = tenure.keys();
        boolean atomic = access != Access.READ && job.keys.size() > 1;
        if ((access != Access.READ && !tenure.context().agenda().admitsWrite(job.slot))
                || (atomic && !tenure.intents().hasRoom())) {
            return false;
        }
        boolean ready = true;
        for (Key key : job.keys) {
            KeyRecord gathered = atomic ? tenure.intents().gathered(key) : null;
            if (gathered != null) {
                cells.add(new Cell(key, gathered));
                buildsOnIntent = true;
                continue;
            }
            boolean blind = access == Access.OVERWRITE && !tenure.intents().holds(key);
            KeyRecord record = blind ? KeyRecord.ABSENT : keys.known(key, job.slot::wake);
            if (record == null) {
                ready = false;
                continue;
            }
            cells.add(new Cell(key, keys.expire(key, record)));
            // An intent must not build on a write that may vanish.
            if (atomic && keys.isPending(key)) {
                keys.whenChosen(key, job.slot::wake);
                ready = false;
            }
        }
        return ready;
    }

    private void commit() {
        long bytes = 0;
        boolean stores = false;
        for (Cell cell : cells) {
            if (cell.written) {
                bytes += BYTES_A_KEY
                        + cell.key.bytes().length
                        - Long.BYTES
                        + (cell.value == null ? 0 : cell.value.length);
                stores |= cell.value != null;
            }
        }
        if (bytes == 0) {
            cells.forEach(cell -> tenure.keys().whenChosen(cell.key, job.await()));
            if (buildsOnIntent) {
                tenure.intents().whenChosen(job.await());
            }
            tenure.confirmations().await(job);
        } else if (bytes > Operation.MAX_WRITE_BYTES) {
            job.fail(Outcome.TOO_LARGE);
        } else if (stores && tenure.group().anyFull()) {
            job.fail(Outcome.DISK_FULL);
        } else {
            job.stamped = true;
            write();
        }
    }

    private void write() {
        if (cells.size() == 1) {
            Cell cell = cells.get(0);
            tenure.keys().write(cell.key, stamp(cell)).then(job.await());
            return;
        }
        // Even one written key needs the intent: it must not take effect later, when the others have changed.
        List<Row> rows = new ArrayList<>();
        for (Cell cell : cells) {
            if (cell.written) {
                rows.add(new Row(cell.key, stamp(cell)));
            }
        }
        tenure.intents().commit(rows, job.await());
    }

    private KeyRecord stamp(Cell cell) {
        Version version = tenure.stamp();
        return cell.value == null ? KeyRecord.tombstone(version) : KeyRecord.of(version, cell.value, cell.deadline);
    }

    @Override
    public long now() {
        return tenure.context().clock().wall();
    }

    @Override
    public byte @Nullable [] value(byte[] key) {
        Cell cell = readable(key);
        if (!cell.written && cell.value == null && cell.record.isLive()) {
            cell.value = cell.record.value();
        }
        return cell.value;
    }

    @Override
    public long deadline(byte[] key) {
        return readable(key).deadline;
    }

    @Override
    public void put(byte[] key, byte[] value, long deadline) {
        Cell cell = writable(key);
        cell.written = true;
        cell.value = value;
        cell.deadline = deadline;
    }

    @Override
    public void delete(byte[] key) {
        Cell cell = writable(key);
        cell.written |= cell.record.isLive() || operation.access() == Access.OVERWRITE;
        cell.value = null;
        cell.deadline = NO_DEADLINE;
    }

    @Override
    public Version mark() {
        return tenure.watch();
    }

    /** A term never purges its own tombstones, so within one, versions show even a key that came and went. */
    @Override
    public boolean changedSince(byte[] key, Version mark) {
        return mark.term() != tenure.term() || readable(key).record.version().isAbove(mark);
    }

    private Cell readable(byte[] name) {
        Cell cell = cell(name);
        if (operation.access() == Access.OVERWRITE && !cell.written) {
            throw new IllegalStateException("an operation that only overwrites has read a key");
        }
        return cell;
    }

    private Cell writable(byte[] name) {
        if (operation.access() == Access.READ) {
            throw new IllegalStateException("an operation that only reads has written a key");
        }
        return cell(name);
    }

    private Cell cell(byte[] name) {
        if (cells.size() == 1 && cells.get(0).key.hasName(name)) {
            return cells.get(0);
        }
        if (cellsByKey == null) {
            cellsByKey = new HashMap<>();
            for (Cell cell : cells) {
                cellsByKey.put(cell.key, cell);
            }
        }
        Cell cell = cellsByKey.get(Key.of(job.slot.number(), name));
        if (cell == null) {
            throw new IllegalStateException("an operation has touched a key that it did not name");
        }
        return cell;
    }

    private static final class Cell {
        final Key key;
        final KeyRecord record;
        byte @Nullable [] value;
        long deadline;
        boolean written;

        Cell(Key key, KeyRecord record) {
            this.key = key;
            this.record = record;
            deadline = record.deadline();
        }
    }
}
