package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.HashRange;
import dev.ringway.replication.data.Key;
import dev.ringway.replication.data.KeyRecord;
import dev.ringway.replication.data.SlotEntry;
import dev.ringway.replication.data.Term;
import dev.ringway.replication.data.Version;
import dev.ringway.replication.host.Counter;
import dev.ringway.replication.replica.Chunk;
import dev.ringway.replication.replica.Summary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a coordinator knows of its slot's keys in one term. A key is <em>known</em> when the coordinator's own record
 * can be trusted to be the latest; it is also <em>chosen</em> unless a write of it is pending.
 */
public final class Keys {
    // The settled keys are only a cache. These bound it while the slot is idle, and while it is not.
    private static final int SETTLED_WHEN_IDLE = 16;
    private static final int SETTLED_WHEN_BUSY = 1 << 16;

    final List<PartialLoad> loads = new ArrayList<>(0);

    private final Tenure tenure;
    private final Map<Key, Write> pending = new HashMap<>(2);
    private final List<Write> unsent = new ArrayList<>(0);
    private final Map<Key, Settle> settling = new HashMap<>(2);
    private Set<Key> settled = new HashSet<>(2);
    private int sweptWith;

    Keys(Tenure tenure, int sweptWith) {
        this.tenure = tenure;
        this.sweptWith = sweptWith;
    }

    /** Returns the coordinator's record, which may be stale or pending. */
    KeyRecord own(Key key) {
        Write write = pending.get(key);
        return write != null ? write.record() : tenure.slot().replica().read(key);
    }

    /** Returns the key's record if it is known and not held. If not, sees to that and then runs {@code retry}. */
    @Nullable
    KeyRecord known(Key key, Runnable retry) {
        if (tenure.intents().holds(key)) {
            tenure.intents().whenChosen(retry);
            return null;
        }
        Settle settle = settling.get(key);
        if (settle != null) {
            settle.then(retry);
            return null;
        }
        KeyRecord own = own(key);
        if (isKnown(key, own.version())) {
            return own;
        }
        settle(key, own, KeyRecord.ABSENT, retry);
        return null;
    }

    boolean isKnown(Key key, Version own) {
        return own.term() == tenure.term() || proves(sweptWith, own) || settled.contains(key);
    }

    /**
     * Returns whether a version is chosen if these members, having promised this term, all show it.
     *
     * <p>In a handover, a quorum of the old list is enough for a version from before it. They took that version before
     * they promised any joint term, so no copy can have missed it, and it need not be stamped again to be copied.
     */
    boolean proves(int members, Version version) {
        SlotEntry entry = tenure.group().entry();
        return entry.quorum().isMetBy(members)
                || (Term.epoch(version.term()) < entry.epoch() && entry.quorum().wasMetBy(members));
    }

    void settle(Key key, KeyRecord own, KeyRecord fromIntent, Runnable then) {
        Settle settle = new Settle(tenure, key, own, fromIntent);
        settle.then(then);
        settling.put(key, settle);
        settle.start();
    }

    void markSettled(Key key) {
        if (settled.size() >= (tenure.slot().isIdle() ? SETTLED_WHEN_IDLE : SETTLED_WHEN_BUSY)) {
            settled = new HashSet<>();
        }
        settled.add(key);
        stopSettling(key);
    }

    /** Ends the key's settle, if it has one, because the key has become known or held. */
    void stopSettling(Key key) {
        Settle settle = settling.remove(key);
        if (settle != null) {
            settle.finish();
        }
    }

    /** Writes a record of this term, at the end of the turn. Of a key's records in one turn, only the last travels. */
    Write write(Key key, KeyRecord record) {
        for (PartialLoad load : loads) {
            load.written(key, record);
        }
        Write write = pending.get(key);
        if (write == null || write.isSent()) {
            write = new Write(tenure, key, write);
            pending.put(key, write);
            unsent.add(write);
            tenure.sendLater();
        }
        write.setRecord(record);
        stopSettling(key);
        return write;
    }

    Write delete(Key key) {
        return write(key, KeyRecord.tombstone(tenure.stamp()));
    }

    Write restamp(Key key, KeyRecord record) {
        tenure.context().counters().increment(Counter.RESTAMPS);
        return write(key, record.restamp(tenure.stamp()));
    }

    /** Returns the record of a known key, after replacing it by a tombstone if its deadline has passed. */
    KeyRecord expire(Key key, KeyRecord record) {
        if (!record.isExpired(tenure.context().clock().wall())) {
            return record;
        }
        tenure.context().counters().increment(Counter.KEYS_EXPIRED);
        return delete(key).record();
    }

    /** Expires the key if it is due, and runs {@code done} when that is chosen. */
    public void expireIfDue(Key key, Runnable done) {
        KeyRecord record = tenure.isServing() ? known(key, () -> expireIfDue(key, done)) : null;
        if (record != null) {
            expire(key, record);
            whenChosen(key, done);
        }
    }

    void flush() {
        unsent.forEach(Write::send);
        unsent.clear();
    }

    /** Reads the coordinator's copy with all that has been stamped so far, in the order that replicas get it. */
    public Chunk read(HashRange range, int maxRecords) {
        flush();
        return tenure.slot().replica().read(range, maxRecords);
    }

    /** Returns what is known of the coordinator's copy without reading it, if anything. */
    public @Nullable Summary summary() {
        flush();
        return tenure.slot().replica().summary();
    }

    void chosen(Key key, Write write) {
        pending.remove(key, write);
        tenure.progressed();
    }

    /** Runs the action when the key's writes so far are chosen, which may be now. */
    void whenChosen(Key key, Runnable action) {
        Write write = pending.get(key);
        if (write == null) {
            action.run();
        } else {
            write.then(action);
        }
    }

    void awaitAllPending(Job job) {
        pending.values().forEach(write -> write.then(job.await()));
    }

    public boolean isPending(Key key) {
        return pending.containsKey(key);
    }

    boolean isUnsent(Key key) {
        Write write = pending.get(key);
        return write != null && !write.isSent();
    }

    boolean hasPending() {
        return !pending.isEmpty();
    }

    /** Notes that every key in which the member's copy differed has been settled, chosen and mended. */
    public void markSweptWith(int position) {
        sweptWith |= 1 << position;
        if (isSwept()) {
            settled = new HashSet<>(2);
        }
        tenure.slot().wake();
    }

    public int sweptWith() {
        return sweptWith;
    }

    /** Returns whether the coordinator's copy is complete, so that every key is known. */
    public boolean isSwept() {
        return tenure.group().quorum().isMetBy(sweptWith);
    }
}
