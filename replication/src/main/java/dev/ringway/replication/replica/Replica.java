package dev.ringway.replication.replica;

import dev.ringway.replication.data.ByteReader;
import dev.ringway.replication.data.ByteWriter;
import dev.ringway.replication.data.HashRange;
import dev.ringway.replication.data.Key;
import dev.ringway.replication.data.KeyRecord;
import dev.ringway.replication.data.Row;
import dev.ringway.replication.data.SlotEntry;
import dev.ringway.replication.data.Term;
import dev.ringway.replication.data.Version;
import dev.ringway.replication.host.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** This member's copy of one slot: its entry, promise, intent and records. It keeps nothing in memory for a key. */
public final class Replica {
    private static final long CHUNK_BYTES = 2 << 20;

    private final int slot;
    private final long member;
    private final Disk disk;
    private @Nullable SlotEntry entry;
    private long promised = Term.NONE;
    private Version intent = Version.ZERO;

    // No stored record is above this, so a later version needs no lookup.
    private Version highest = Version.ZERO;
    private @Nullable Summary summary;
    private long changes;

    // The count of changes when a tombstone or a deadline was last stored, and when a walk last began that found none.
    private long perishableAt;
    private long tidyAt = -1;
    private long ticket;
    private long promiseTicket;

    private Replica(int slot, long member, Disk disk) {
        this.slot = slot;
        this.member = member;
        this.disk = disk;
    }

    /** Loads the state of every slot, and reads no record. */
    public static List<Replica> load(Disk disk, long member, int slots) {
        List<Replica> replicas = new ArrayList<>();
        for (int slot = 0; slot < slots; slot++) {
            replicas.add(new Replica(slot, member, disk));
        }
        load(disk, replicas, Layout.ENTRY, (replica, value) -> replica.entry = SlotEntry.read(new ByteReader(value)));
        load(
                disk,
                replicas,
                Layout.INTENT,
                (replica, value) -> replica.intent = KeyRecord.decode(value).version());
        load(disk, replicas, Layout.PROMISED, (replica, value) -> {
            replica.promised = new ByteReader(value).int64();
            replica.highest = new Version(replica.promised, Long.MAX_VALUE);
        });
        return replicas;
    }

    private static void load(Disk disk, List<Replica> replicas, Layout item, BiConsumer<Replica, byte[]> restore) {
        disk.scan(item.key(), item.end(), (key, value) -> {
            ByteReader in = new ByteReader(key);
            in.int8();
            int slot = in.int16();
            in.require(slot < replicas.size(), "the data has a slot past the last");
            restore.accept(replicas.get(slot), value);
            return true;
        });
    }

    public int slot() {
        return slot;
    }

    public @Nullable SlotEntry entry() {
        return entry;
    }

    /** Returns the entry's epoch, or 0 if there is none. */
    public long epoch() {
        return entry == null ? 0 : entry.epoch();
    }

    public boolean isMember() {
        return entry != null && entry.positionOf(member) >= 0;
    }

    /** Takes a newer entry. Data from an earlier stay in the slot could bring back purged keys, so it goes. */
    public void adopt(SlotEntry newer) {
        long joinedBefore = entry == null ? 0 : entry.joinedEpoch(member);
        long joined = newer.joinedEpoch(member);
        entry = newer;
        if (joinedBefore == 0 && joined == 0) {
            promised = Term.floor(newer.epoch());
            return;
        }
        if (joined != joinedBefore) {
            if (joinedBefore != 0) {
                disk.deleteSlot(slot);
            }
            intent = Version.ZERO;
            highest = Version.ZERO;
            summary = Summary.EMPTY;
            tidyAt = changes;
            promise(Term.floor(newer.epoch()));
        }
        ByteWriter out = new ByteWriter();
        newer.write(out);
        ticket = disk.put(Layout.ENTRY.key(slot), out.toBytes());
    }

    public long promised() {
        return promised;
    }

    /** Raises the promise to the term, if it is higher. */
    public void promise(long term) {
        if (term > promised) {
            promised = term;
            promiseTicket = disk.put(
                    Layout.PROMISED.key(slot), new ByteWriter().int64(term).toBytes());
            ticket = promiseTicket;
        }
    }

    public Version intentVersion() {
        return intent;
    }

    public KeyRecord read(Key key) {
        return disk.get(key);
    }

    /** Stores the record if its version is above the stored one. */
    public void store(Key key, KeyRecord record) {
        Version version = record.version();
        if (key.isIntent()) {
            if (version.isAbove(intent)) {
                intent = version;
                ticket = disk.put(key, record);
            }
        } else if (version.isAbove(highest)) {
            highest = version;
            put(key, record);
        } else if (version.isAbove(read(key).version())) {
            put(key, record);
        }
    }

    private void put(Key key, KeyRecord record) {
        changed(disk.put(key, record));
        perishableAt = record.isPerishable() ? changes : perishableAt;
    }

    /** Erases the key's record if it has exactly this version. */
    public void erase(Key key, Version version) {
        if (read(key).version().equals(version)) {
            changed(disk.delete(key));
        }
    }

    private void changed(long changeTicket) {
        ticket = changeTicket;
        summary = null;
        changes++;
    }

    /** Returns a number that rises with each change to a record. */
    public long changes() {
        return changes;
    }

    /** Returns whether the slot may hold a tombstone or a key with a deadline. */
    public boolean mayHoldPerishables() {
        return perishableAt > tidyAt;
    }

    /** Notes that a walk of the whole slot, begun at this count of changes, found no perishable record. */
    public void foundNoPerishables(long sinceChanges) {
        tidyAt = Math.max(tidyAt, sinceChanges);
    }

    /** Returns what is known of the whole slot without reading it, if anything. */
    public @Nullable Summary summary() {
        return summary;
    }

    /** Reads the range, or a first part of it if it is large. A part never splits one hash. */
    public Chunk read(HashRange range, int maxRecords) {
        if (summary != null && summary.records() == 0) {
            return new Chunk(range, List.of(), 0);
        }
        Collector collector = new Collector(range.to(), maxRecords);
        disk.scan(Key.bound(slot, range.from()), Key.bound(slot, range.to()), collector);
        Chunk chunk = new Chunk(new HashRange(range.from(), collector.reached), collector.rows, collector.bytes);
        if (summary == null && chunk.range().equals(HashRange.ALL)) {
            summary = Summary.of(chunk.rows());
        }
        return chunk;
    }

    /** Runs the action once everything in the slot so far is durable. */
    public void whenSynced(Runnable action) {
        disk.afterSync(ticket, action);
    }

    /** Runs the action once the promise is durable. */
    void whenPromiseSynced(Runnable action) {
        disk.afterSync(promiseTicket, action);
    }

    private static final class Collector implements Storage.Visitor {
        final List<Row> rows = new ArrayList<>();
        final int maxRecords;
        long reached;
        long bytes;
        long lastHash = -1;

        Collector(long end, int maxRecords) {
            this.reached = end;
            this.maxRecords = Math.max(1, maxRecords);
        }

        @Override
        public boolean visit(byte[] storedKey, byte[] value) {
            Key key = Key.stored(storedKey);
            if ((rows.size() >= maxRecords || bytes >= CHUNK_BYTES) && key.hash() != lastHash) {
                reached = key.hash();
                return false;
            }
            rows.add(new Row(key, KeyRecord.decode(value)));
            bytes += storedKey.length + value.length;
            lastHash = key.hash();
            return true;
        }
    }
}
