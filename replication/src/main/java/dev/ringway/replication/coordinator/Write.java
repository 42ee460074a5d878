package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.Key;
import dev.ringway.replication.data.KeyRecord;
import dev.ringway.replication.message.Body;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One version of a register on its way to all replicas. It stays pending until it is chosen or the term ends, whether
 * or not a client still waits: otherwise a record that is not chosen would pass for one that is.
 */
final class Write extends Request {
    // A replica that is up gets this many timeouts to answer before it is taken to have missed the write.
    private static final int PATIENCE = 4;

    private final Tenure tenure;
    private final Key key;
    private final List<Runnable> waiters = new ArrayList<>(1);
    private KeyRecord record = KeyRecord.ABSENT;

    // The key's pending write before this one. Whoever has synced this one counts for that too.
    private @Nullable Write earlier;
    private int votes;
    private boolean superseded;
    private boolean chosen;

    Write(Tenure tenure, Key key, @Nullable Write earlier) {
        super(tenure);
        this.tenure = tenure;
        this.key = key;
        this.earlier = earlier;
        if (earlier != null) {
            earlier.superseded = true;
        }
    }

    KeyRecord record() {
        return record;
    }

    void setRecord(KeyRecord next) {
        tenure.context().agenda().addUnchosen(next.bytes().length - record.bytes().length);
        record = next;
    }

    /** Runs the action when this write is chosen, which it is not yet. */
    void then(Runnable action) {
        waiters.add(action);
    }

    boolean isSent() {
        return asked != 0;
    }

    /** Sends it, and only then stores it here. The coordinator's own vote waits for its sync like any other. */
    void send() {
        if (key.isIntent()) {
            setRecord(tenure.intents().encode(record.version()));
        }
        Requests requests = tenure.context().requests();
        requests.send(this, group.quorum().all());
        slot.replica().store(key, record);
        slot.replica().whenSynced(() -> requests.answer(this, group.self(), Body.ACK));
    }

    @Override
    protected Body.@Nullable Fenced body() {
        return chosen || superseded ? null : new Body.Store(key, record);
    }

    @Override
    boolean isLarge() {
        return record.bytes().length >= LARGE_BYTES;
    }

    @Override
    protected boolean isLive() {
        return !tenure.hasEnded();
    }

    @Override
    protected void onReply(int position, Body.Reply reply) {
        List<Write> newestFirst = new ArrayList<>(0);
        for (Write write = this; write != null && !write.chosen; write = write.earlier) {
            write.votes |= 1 << position;
            if (group.quorum().isMetBy(write.votes)) {
                newestFirst.add(write);
            }
        }
        for (int i = newestFirst.size() - 1; i >= 0; i--) {
            newestFirst.get(i).choose();
        }
    }

    private void choose() {
        chosen = true;
        earlier = null;
        setRecord(KeyRecord.ABSENT);
        tenure.keys().chosen(key, this);
        waiters.forEach(Runnable::run);
        waiters.clear();
    }

    @Override
    protected boolean onTimeout() {
        int missing = asked & ~answered & ~(1 << group.self());
        if (!chosen || (timeouts < PATIENCE && (missing & group.up()) != 0)) {
            return true;
        }
        for (int position = 0; position < group.size() && !superseded && !key.isIntent(); position++) {
            if ((missing & (1 << position)) != 0) {
                tenure.upkeep().missed(position, key);
            }
        }
        return false;
    }

    @Override
    protected void onClose() {
        setRecord(KeyRecord.ABSENT);
    }
}
