package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.Key;
import dev.ringway.replication.data.Sighting;
import dev.ringway.replication.data.Version;
import dev.ringway.replication.host.Counter;
import dev.ringway.replication.message.Body;
import dev.ringway.replication.message.Message;
import java.util.Arrays;

/**
 * Erases a deleted key's tombstones, but only once every replica has shown, under this term, a tombstone of an earlier
 * term or no record. Then no older value is left on any disk, and any still in flight is fenced.
 */
public final class Purge extends Request {
    private final Tenure tenure;
    private final Key key;
    private final Runnable done;
    private final Sighting[] shown;

    /** Prepares to purge. {@code done} runs when it has, or has found that it cannot yet. */
    public Purge(Tenure tenure, Key key, Runnable done) {
        super(tenure);
        this.tenure = tenure;
        this.key = key;
        this.done = done;
        shown = new Sighting[group.size()];
        Arrays.fill(shown, Sighting.NOTHING);
    }

    /** Returns whether the term could purge now. */
    public static boolean isPossible(Tenure tenure) {
        Group group = tenure.group();
        return tenure.isServing()
                && tenure.keys().isSwept()
                && group.allUp()
                && !group.entry().isJoint();
    }

    public void start() {
        if (isPossible(tenure)) {
            tenure.context().requests().send(this, group.quorum().all());
            tenure.context().requests().answer(this, group.self(), Body.ACK);
        } else {
            done.run();
        }
    }

    @Override
    protected Body.Fenced body() {
        return new Body.Read(key, Version.TOP);
    }

    @Override
    protected boolean isLive() {
        return tenure.isServing();
    }

    @Override
    protected void onReply(int position, Body.Reply reply) {
        if (reply instanceof Body.Found found) {
            shown[position] = found.sighting();
        }
        if (answered == asked) {
            shown[group.self()] = tenure.keys().own(key).sighting();
            if (Arrays.stream(shown)
                    .allMatch(seen -> !seen.live() && seen.version().term() < term)) {
                erase();
            }
        }
    }

    private void erase() {
        for (int position = 0; position < shown.length; position++) {
            Version version = shown[position].version();
            if (!version.equals(Version.ZERO)) {
                Message erase = new Message(slot.number(), term, 0, new Body.Erase(key, version));
                group.send(tenure.context().peers(), 1 << position, erase);
            }
        }
        slot.replica().erase(key, shown[group.self()].version());
        tenure.context().counters().increment(Counter.TOMBSTONES_PURGED);
    }

    @Override
    protected boolean onTimeout() {
        return group.allUp();
    }

    @Override
    protected void onClose() {
        done.run();
    }
}
