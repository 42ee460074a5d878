package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.Key;
import dev.ringway.replication.data.KeyRecord;
import dev.ringway.replication.data.Row;
import dev.ringway.replication.data.Version;
import dev.ringway.replication.operation.LimitException;
import dev.ringway.replication.operation.Operation;
import dev.ringway.replication.operation.Operation.Access;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.replication.operation.Transaction;
import dev.ringway.replication.replica.Disk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs one operation, once its keys allow, and turns what it did into a read, a write or an intent. */
final class Execution implements Transaction {
    // Each key that is being settled may bring a large value from a replica.
    private static final int SETTLES_AT_ONCE = 32;
    private static final int MOST_ROUNDS_OF_SETTLES = 64;
    private static final int KEYS_PREFETCHED = 4;
    private static final int LARGE_VALUE = 1 << 20;

    private final Tenure tenure;
    private final Job job;
    private final Operation operation;
    private final List<Cell> cells;
    private @Nullable Map<Key, Cell> cellsByKey;
    private boolean buildsOnIntent;
    private long writtenBytes;

    // The one cell that keeps a copy of the value that it read.
    private @Nullable Cell lastRead;
    private @Nullable RuntimeException storageFailure;

    private Execution(Tenure tenure, Job job) {
        this.tenure = tenure;
        this.job = job;
        operation = (Operation) job.task;
        cells = new ArrayList<>(job.keys.size());
    }

    static Progress tryRun(Tenure tenure, Job job) {
        Operation operation = (Operation) job.task;
        if (!operation.isWanted()) {
            job.fail(Outcome.INTERRUPTED);
            return Progress.STARTED;
        }
        boolean writes = operation.access() != Access.READ;
        boolean atomic = writes && job.keys.size() > 1;
        if (!tenure.context().agenda().admits(job.slot, writes)
                || (atomic && !tenure.intents().hasRoom())) {
            return Progress.BLOCKED;
        }
        if (job.load != null && !job.load.tenure.equals(tenure)) {
            job.dropLoad();
        }
        Execution execution = new Execution(tenure, job);
        try {
            Progress progress = execution.load(atomic);
            if (progress != Progress.STARTED) {
                execution.keepLoaded();
                return progress;
            }
        } catch (Disk.NoMemoryToRead e) {
            job.fault(e);
            return Progress.STARTED;
        }
        job.dropLoad();
        return execution.run();
    }

    /** Starts to settle the first keys of a job that waits in line. */
    static void prefetch(Tenure tenure, Job job) {
        job.prefetched = true;
        if (((Operation) job.task).access() != Access.OVERWRITE) {
            try {
                job.keys.stream()
                        .limit(KEYS_PREFETCHED)
                        .forEach(key -> tenure.keys().known(key, job.slot::wake));
            } catch (Disk.NoMemoryToRead e) {
                job.fault(e);
            }
        }
    }

    private Progress load(boolean atomic) {
        Access access = operation.access();
        Keys keys = tenure.keys();
        long room = tenure.context().resources().bufferBytes();
        int unknownLeft = Math.max(SETTLES_AT_ONCE, job.keys.size() / MOST_ROUNDS_OF_SETTLES);
        boolean ready = true;
        boolean hasRead = false;
        for (Key key : job.keys) {
            KeyRecord gathered = atomic ? tenure.intents().gathered(key) : null;
            if (gathered != null) {
                cells.add(new Cell(key, gathered));
                buildsOnIntent = true;
                continue;
            }
            Cell cell = job.load == null ? null : job.load.get(key);
            if (cell == null) {
                boolean blind = access == Access.OVERWRITE && !tenure.intents().holds(key);
                if (hasRead && tenure.context().agenda().budget().hasRunLong()) {
                    return Progress.YIELDED;
                }
                hasRead = !blind;
                KeyRecord record = blind ? KeyRecord.ABSENT : keys.known(key, job.slot::wake);
                if (record == null) {
                    if (--unknownLeft == 0) {
                        return Progress.BLOCKED;
                    }
                    ready = false;
                    continue;
                }
                cell = new Cell(key, record);
                room -= record.bytes().length;
                if (room < 0 && job.keys.size() > 1) {
                    cell.shed();
                }
            }
            cells.add(cell.record.isExpired(now()) ? new Cell(key, keys.expire(key, cell.record)) : cell);
            // An intent must not build on a write that may vanish.
            if (atomic && keys.isPending(key)) {
                keys.whenChosen(key, job.slot::wake);
                ready = false;
            }
        }
        return ready ? Progress.STARTED : Progress.BLOCKED;
    }

    private void keepLoaded() {
        if (cells.isEmpty() || operation.access() == Access.OVERWRITE) {
            return;
        }
        PartialLoad load = job.load == null ? new PartialLoad(tenure) : job.load;
        job.load = load;
        for (Cell cell : cells) {
            // A held key's cell is from an intent that may yet vanish.
            if (!tenure.intents().holds(cell.key)) {
                load.keep(cell);
            }
        }
    }

    private Progress run() {
        List<Row> rows;
        try {
            operation.run(this);
            if (mustAwaitRoom()) {
                job.awaitedRoom = true;
                tenure.context().agenda().budget().awaitRoom(job);
                return Progress.YIELDED;
            }
            rows = stampWritten();
        } catch (LimitException e) {
            job.fail(Outcome.TOO_LARGE);
            return Progress.STARTED;
        } catch (RuntimeException | Error e) {
            if (storageFailure != null) {
                throw storageFailure;
            }
            // The values go first, as the fault may be a lack of memory.
            cells.clear();
            cellsByKey = null;
            lastRead = null;
            job.fault(e);
            return Progress.STARTED;
        }
        tenure.began(job);
        job.replyBytes = operation.replyBytes();
        tenure.context().agenda().addReply(job.replyBytes);
        commit(rows);
        job.meetCondition();
        return Progress.STARTED;
    }

    /**
     * Many clients' large writes would use up the room for everyone's small ones. A write's size shows only once it has
     * run, so that run is dropped. One that replaces an unsent write adds nothing, and a large reply must not be kept.
     */
    private boolean mustAwaitRoom() {
        return writtenBytes >= LARGE_VALUE
                && !job.awaitedRoom
                && operation.replyBytes() < LARGE_VALUE
                && !(cells.size() == 1 && tenure.keys().isUnsent(cells.get(0).key))
                && !tenure.context().agenda().hasDrained(true);
    }

    /** Takes the memory for the records. A version that is then not used does no harm. */
    private List<Row> stampWritten() {
        if (writtenBytes == 0) {
            return List.of();
        }
        List<Row> rows = new ArrayList<>(cells.size());
        for (Cell cell : cells) {
            if (cell.written) {
                Version version = tenure.stamp();
                rows.add(new Row(
                        cell.key,
                        cell.value == null
                                ? KeyRecord.tombstone(version)
                                : KeyRecord.of(version, cell.value, cell.deadline)));
                cell.value = null;
            }
        }
        return rows;
    }

    private void commit(List<Row> rows) {
        if (rows.isEmpty()) {
            cells.forEach(cell -> tenure.keys().whenChosen(cell.key, job.await()));
            if (buildsOnIntent) {
                tenure.intents().whenChosen(job.await());
            }
            tenure.confirmations().await(job);
        } else if (tenure.group().anyFull()
                && rows.stream().anyMatch(row -> row.record().isLive())) {
            job.fail(Outcome.DISK_FULL);
        } else {
            job.stamped = true;
            job.writtenBytes = (int) writtenBytes;
            write(rows);
        }
    }

    private void write(List<Row> rows) {
        if (cells.size() == 1) {
            tenure.keys().write(rows.get(0).key(), rows.get(0).record()).then(job.await());
        } else {
            // Even one written key needs the intent: it must not take effect later, when the others have changed.
            tenure.intents().commit(rows, job.await());
        }
    }

    @Override
    public long now() {
        return tenure.context().clock().wall();
    }

    @Override
    public byte @Nullable [] value(byte[] key) {
        Cell cell = readable(key);
        if (!cell.written && cell.value == null && cell.record.isLive()) {
            if (lastRead != null && !lastRead.written) {
                lastRead.value = null;
            }
            lastRead = cell;
            cell.value = (cell.isWhole() ? cell.record : readAgain(cell.key)).value();
            if (cell.length > LARGE_VALUE && !buildsOnIntent) {
                cell.shed();
            }
        }
        return cell.value;
    }

    private KeyRecord readAgain(Key key) {
        try {
            return tenure.keys().own(key);
        } catch (Disk.NoMemoryToRead e) {
            throw e;
        } catch (RuntimeException e) {
            storageFailure = e;
            throw e;
        }
    }

    @Override
    public int length(byte[] key) {
        Cell cell = readable(key);
        return !cell.written ? cell.length : cell.value == null ? -1 : cell.value.length;
    }

    @Override
    public byte firstByte(byte[] key) {
        Cell cell = readable(key);
        return cell.written ? Objects.requireNonNull(cell.value)[0] : cell.record.firstByte();
    }

    @Override
    public long deadline(byte[] key) {
        return readable(key).deadline;
    }

    @Override
    public void put(byte[] key, byte[] value, long deadline) {
        set(writable(key), value, deadline);
    }

    @Override
    public void delete(byte[] key) {
        Cell cell = writable(key);
        if (cell.written || cell.record.isLive() || operation.access() == Access.OVERWRITE) {
            set(cell, null, NO_DEADLINE);
        }
    }

    private void set(Cell cell, byte @Nullable [] value, long deadline) {
        writtenBytes -= cell.writtenBytes();
        cell.shed();
        cell.written = true;
        cell.value = value;
        cell.deadline = deadline;
        writtenBytes += cell.writtenBytes();
        if (writtenBytes > Operation.MAX_WRITE_BYTES) {
            throw new LimitException();
        }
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
}
