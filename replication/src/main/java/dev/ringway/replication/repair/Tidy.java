package dev.ringway.replication.repair;

import dev.ringway.replication.coordinator.Context;
import dev.ringway.replication.coordinator.Purge;
import dev.ringway.replication.coordinator.Tenure;
import dev.ringway.replication.data.HashRange;
import dev.ringway.replication.data.Key;
import dev.ringway.replication.data.KeyRecord;
import dev.ringway.replication.data.Row;
import dev.ringway.replication.replica.Chunk;
import dev.ringway.replication.replica.Disk;
import dev.ringway.replication.replica.Replica;
import dev.ringway.replication.replica.Summary;

/**
 * Walks one swept slot, writes tombstones for expired keys, and purges the tombstones of earlier terms. Those of this
 * term cannot be purged, so when they pile up, or the slot is idle, it has the slot claimed again.
 */
final class Tidy implements Chore {
    private static final int STEP_BYTES = 256;
    private static final int MANY_TOMBSTONES = 1000;

    // In silences. A new term aborts the transactions that watch the slot, so it waits a pass for a lull.
    private static final int WATCH_GRACE = 10;

    private final Tenure tenure;
    private final Sweep sweep;
    private final Replica replica;
    private final long changesAtStart;
    private boolean sawPerishable;
    private long cursor;
    private int awaited;
    private long records;
    private long freshTombstones;
    private boolean finished;

    Tidy(Tenure tenure, Sweep sweep) {
        this.tenure = tenure;
        this.sweep = sweep;
        replica = tenure.slot().replica();
        changesAtStart = replica.changes();
    }

    @Override
    public boolean isOver() {
        return finished || !tenure.isServing() || !tenure.keys().isSwept();
    }

    @Override
    public boolean isReady() {
        return awaited == 0;
    }

    @Override
    public long step(long allowance) {
        try {
            return walk();
        } catch (Disk.NoMemoryToRead e) {
            tenure.retireSoon();
            return allowance;
        }
    }

    private long walk() {
        Summary summary = tenure.keys().summary();
        long wall = tenure.context().clock().wall();
        if (cursor == Key.HASHES && !sawPerishable) {
            replica.foundNoPerishables(changesAtStart);
        }
        if (cursor == Key.HASHES
                || !replica.mayHoldPerishables()
                || (summary != null && summary.live() == summary.records() && !summary.hasExpired(wall))) {
            finish();
            return STEP_BYTES;
        }
        int chunkRecords = tenure.context().settings().repair().chunkRecords();
        Chunk chunk = tenure.keys().read(new HashRange(cursor, Key.HASHES), chunkRecords);
        cursor = chunk.range().to();
        records += chunk.rows().size();
        // Reading garbage is free, so that tidying keeps up with however much clients make.
        long charged = STEP_BYTES;
        for (Row row : chunk.rows()) {
            KeyRecord record = row.record();
            sawPerishable |= record.isPerishable();
            if (record.isExpired(wall)) {
                freshTombstones++;
                awaited++;
                tenure.keys().expireIfDue(row.key(), () -> awaited--);
            } else if (!record.isLive() && record.version().term() < tenure.term() && Purge.isPossible(tenure)) {
                awaited++;
                new Purge(tenure, row.key(), () -> awaited--).start();
            } else {
                freshTombstones += record.isLive() ? 0 : 1;
                charged += row.size();
            }
        }
        return charged;
    }

    private void finish() {
        finished = true;
        Context context = tenure.context();
        long changes = replica.changes();
        boolean worthIt = freshTombstones >= Math.min(MANY_TOMBSTONES, records / 8) || changes == sweep.tidiedAtChange;
        long now = context.clock().now();
        boolean wanted = freshTombstones > 0 && worthIt;
        sweep.tidiedAtChange = changes;
        sweep.newTermWantedAt = Math.min(sweep.newTermWantedAt, wanted ? now : Long.MAX_VALUE);
        boolean watched = now - tenure.watchedAt()
                < (long) WATCH_GRACE * context.settings().silenceMillis();
        // Passes are not evenly spaced, and a full disk makes them frequent.
        boolean waited =
                now - sweep.newTermWantedAt > context.settings().repair().antiEntropyMillis() / 2;
        if (wanted && (!watched || waited) && Purge.isPossible(tenure)) {
            tenure.retire();
        } else {
            tenure.intents().tidy();
        }
    }
}
