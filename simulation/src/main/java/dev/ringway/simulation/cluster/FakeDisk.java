package dev.ringway.simulation.cluster;

import dev.ringway.replication.data.Key;
import dev.ringway.replication.data.KeyRecord;
import dev.ringway.replication.data.Row;
import dev.ringway.replication.host.Storage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Storage in memory that, when the power fails, keeps only a prefix of the batches that were not synced. */
public final class FakeDisk implements Storage {
    private final NavigableMap<byte[], byte[]> contents = new TreeMap<>(Arrays::compareUnsigned);
    private final List<Runnable> batch = new ArrayList<>();

    // For each committed batch that is not synced, oldest first: how to undo it.
    private final Deque<Deque<Runnable>> unsynced = new ArrayDeque<>();
    private Observer observer = (key, before, after) -> {};
    private LongConsumer onSync = ticket -> {};
    private long commits;
    private long rowsRead;

    /** Sees each committed change. Null stands for no value. */
    @FunctionalInterface
    public interface Observer {
        void changed(byte[] key, byte @Nullable [] before, byte @Nullable [] after);
    }

    void attach(Observer changes, LongConsumer syncs) {
        observer = changes;
        onSync = syncs;
        batch.clear();
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        rowsRead++;
        return contents.get(key);
    }

    @Override
    public void scan(byte[] from, byte[] to, Visitor visitor) {
        for (Map.Entry<byte[], byte[]> entry : contents.subMap(from, to).entrySet()) {
            rowsRead++;
            if (!visitor.visit(entry.getKey(), entry.getValue())) {
                return;
            }
        }
    }

    @Override
    public void put(byte[] key, byte[] value) {
        batch.add(() -> change(key, value));
    }

    @Override
    public void delete(byte[] key) {
        batch.add(() -> change(key, null));
    }

    @Override
    public void deleteRange(byte[] from, byte[] to) {
        batch.add(() -> List.copyOf(contents.subMap(from, to).keySet()).forEach(key -> change(key, null)));
    }

    private void change(byte[] key, byte @Nullable [] value) {
        byte[] before = set(key, value);
        unsynced.getLast().push(() -> set(key, before));
        observer.changed(key, before, value);
    }

    private byte @Nullable [] set(byte[] key, byte @Nullable [] value) {
        return value == null ? contents.remove(key) : contents.put(key, value);
    }

    @Override
    public void commit() {
        unsynced.add(new ArrayDeque<>());
        commits++;
        batch.forEach(Runnable::run);
        batch.clear();
    }

    @Override
    public void sync(long ticket) {
        onSync.accept(ticket);
    }

    long commits() {
        return commits;
    }

    /** Makes the first so many commits durable. */
    void harden(long count) {
        while (unsynced.size() > commits - count) {
            unsynced.removeFirst();
        }
    }

    void losePower(World world) {
        for (int lost = world.chance(0.7) ? unsynced.size() : world.below(unsynced.size() + 1); lost > 0; lost--) {
            unsynced.removeLast().forEach(Runnable::run);
        }
        unsynced.clear();
    }

    public FakeDisk copy() {
        FakeDisk copy = new FakeDisk();
        copy.contents.putAll(contents);
        return copy;
    }

    /** Returns the slot's records. */
    public List<Row> rows(int slot) {
        return contents.subMap(Key.bound(slot, 0), Key.bound(slot, Key.HASHES)).entrySet().stream()
                .map(entry -> new Row(Key.stored(entry.getKey()), KeyRecord.decode(entry.getValue())))
                .toList();
    }

    /** Returns the contents themselves, for a test to look at or to damage. */
    public NavigableMap<byte[], byte[]> contents() {
        return contents;
    }

    /** Returns how many lookups and scanned rows there have been. */
    public long rowsRead() {
        return rowsRead;
    }
}
