package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.Key;
import dev.ringway.replication.data.KeyRecord;
import dev.ringway.replication.data.Sighting;
import dev.ringway.replication.data.Version;
import dev.ringway.replication.host.Counter;
import dev.ringway.replication.message.Body;
import dev.ringway.replication.replica.Disk;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes one key known by reading a quorum that includes the coordinator. If they all show one version, it is chosen.
 * If not, the newest is written again under this term, which outranks every half-finished older write.
 */
final class Settle extends Request {
    private final Tenure tenure;
    private final Key key;
    private final Version own;
    private final List<Runnable> waiters = new ArrayList<>(1);
    private final @Nullable Sighting[] differences;

    // Absent while the own record is the newest. Many settles at once must not each hold a large value.
    private KeyRecord newest;
    private int agreeing;
    private boolean finished;
    private boolean ownWasChosen;

    /** Takes the key's entry in an unfinished intent, if there is one, as one more reply. */
    Settle(Tenure tenure, Key key, KeyRecord own, KeyRecord fromIntent) {
        super(tenure);
        this.tenure = tenure;
        this.key = key;
        this.own = own.version();
        newest = fromIntent.version().isAbove(own.version()) ? fromIntent : KeyRecord.ABSENT;
        agreeing = newest.isAbsent() ? 1 << group.self() : 0;
        differences = new Sighting[group.size()];
    }

    void start() {
        Requests requests = tenure.context().requests();
        tenure.context().counters().increment(Counter.SETTLES);
        requests.send(this, group.quorum().all());
        // The own record is from an earlier term, so the promise's sync covered it.
        requests.answer(this, group.self(), Body.ACK);
    }

    /** Runs the action when the key has become known or held. */
    void then(Runnable action) {
        waiters.add(action);
    }

    void finish() {
        finished = true;
        newest = KeyRecord.ABSENT;
        waiters.forEach(Runnable::run);
        waiters.clear();
    }

    @Override
    protected Body.Fenced body() {
        return new Body.Read(key, own);
    }

    @Override
    protected boolean isLive() {
        return tenure.isActive();
    }

    @Override
    protected void onReply(int position, Body.Reply reply) {
        if (reply instanceof Body.Found found) {
            if (found.sighting().version().equals(own)) {
                agreeing |= 1 << position;
            } else {
                differences[position] = found.sighting();
            }
            if (!finished && found.newer().version().isAbove(newest.isAbsent() ? own : newest.version())) {
                newest = found.newer();
            }
        }
        if (!finished) {
            decide();
        }
        if (ownWasChosen) {
            mendOthers();
        }
    }

    private void decide() {
        Keys keys = tenure.keys();
        boolean ownCounts = (agreeing & (1 << group.self())) != 0;
        if (ownCounts && keys.proves(agreeing, own)) {
            ownWasChosen = true;
            keys.markSettled(key);
        } else if (tenure.isServing() && keys.isKnown(key, own)) {
            keys.stopSettling(key); // A sweep got there first, and reads may have shown the own record since.
        } else if (group.quorum().isMetBy(answered)) {
            try {
                newest = newest.isAbsent() ? keys.own(key) : newest;
            } catch (Disk.NoMemoryToRead e) {
                tenure.retireSoon();
                return;
            }
            keys.restamp(key, newest);
        }
    }

    /** Read repair. Joining replicas are left to the handover's throttled copy. */
    private void mendOthers() {
        for (int position = 0; position < differences.length; position++) {
            Sighting seen = differences[position];
            differences[position] = null;
            if (seen != null && !group.isJoining(position)) {
                new Mend(tenure, key, position, seen, sent -> {
                            if (sent > 0) {
                                tenure.context().counters().increment(Counter.READ_REPAIRS);
                            }
                        })
                        .start();
            }
        }
    }

    @Override
    protected boolean onTimeout() {
        return !finished;
    }
}
