package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.Key;
import dev.ringway.replication.data.KeyRecord;
import dev.ringway.replication.data.Row;
import dev.ringway.replication.data.Sighting;
import dev.ringway.replication.data.Version;
import dev.ringway.replication.message.Body;
import dev.ringway.replication.replica.Disk;
import java.util.function.IntConsumer;

/**
 * Brings one replica into line for one key. Read repair, hints, sweeps, anti-entropy and handovers all end here.
 *
 * <p>Only a chosen record may travel under its old version, so the key is settled first. A replica that is behind then
 * gets the record as it is. One that is ahead holds an unfinished older write, which a new stamp buries.
 */
public final class Mend extends Request {
    /** Stands for a replica that missed a write, so that its record is unseen but behind. */
    public static final Sighting BEHIND = new Sighting(Version.ZERO, true);

    // What a repair counts for in a peer's backlog besides its bytes, so that small ones are bounded too.
    private static final int OVERHEAD = 512;

    private final Tenure tenure;
    private final Key key;
    private final int position;
    private final Sighting seen;
    private final IntConsumer done;
    private KeyRecord record = KeyRecord.ABSENT;

    /**
     * Prepares to mend.
     *
     * @param seen what the replica showed under this term
     * @param done gets the bytes sent to the replica alone, or 0. It is never called if the term or the replica fails
     */
    public Mend(Tenure tenure, Key key, int position, Sighting seen, IntConsumer done) {
        super(tenure);
        this.tenure = tenure;
        this.key = key;
        this.position = position;
        this.seen = seen;
        this.done = done;
    }

    public void start() {
        Keys keys = tenure.keys();
        KeyRecord own;
        try {
            own = tenure.isActive() ? keys.known(key, this::start) : null;
        } catch (Disk.NoMemoryToRead e) {
            tenure.retireSoon();
            return;
        }
        if (own == null) {
            return;
        }
        Runnable nothingSent = () -> done.accept(0);
        if (keys.isPending(key) || own.version().equals(seen.version())) {
            keys.whenChosen(key, nothingSent);
        } else if (own.isAbsent() && !seen.live()) {
            new Purge(tenure, key, nothingSent).start();
        } else if (seen.version().isAbove(own.version())) {
            keys.restamp(key, own).then(nothingSent);
        } else if (!own.isLive()
                && seen.equals(Sighting.NOTHING)
                && !group.entry().isJoint()) {
            // Sending it would undo every purge. A handover purges nothing, and its new list needs the tombstone.
            nothingSent.run();
        } else {
            record = own;
            group.peer(position).addRepairBacklog(size() + OVERHEAD);
            tenure.context().requests().send(this, 1 << position);
        }
    }

    private int size() {
        return new Row(key, record).size();
    }

    @Override
    protected Body.Fenced body() {
        return new Body.Store(key, record);
    }

    @Override
    boolean isLarge() {
        return record.bytes().length >= LARGE_BYTES;
    }

    @Override
    protected boolean isLive() {
        return tenure.isActive();
    }

    @Override
    protected void onReply(int from, Body.Reply reply) {
        done.accept(size());
    }

    @Override
    protected boolean onTimeout() {
        if (!group.peer(position).isUp()) {
            tenure.upkeep().missed(position, key);
        }
        return group.peer(position).isUp();
    }

    @Override
    protected void onClose() {
        group.peer(position).addRepairBacklog(-size() - OVERHEAD);
    }
}
