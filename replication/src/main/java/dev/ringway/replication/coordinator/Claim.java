package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.Key;
import dev.ringway.replication.data.KeyRecord;
import dev.ringway.replication.data.Version;
import dev.ringway.replication.host.Counter;
import dev.ringway.replication.message.Body;
import dev.ringway.replication.replica.Replica;
import org.jspecify.annotations.Nullable;

/** Collects promises for a new term from a quorum that includes this node, and with them the newest intent. */
final class Claim extends Request {
    private final Ballot ballot;
    private @Nullable Legacy legacy;
    private KeyRecord intent = KeyRecord.ABSENT;

    Claim(Slot slot, Group group, long term, Ballot ballot, @Nullable Legacy legacy) {
        super(slot, group, term);
        this.ballot = ballot;
        this.legacy = legacy;
    }

    void start() {
        Replica replica = slot.replica();
        Requests requests = slot.context().requests();
        slot.context().counters().increment(Counter.CLAIMS);
        if (!replica.intentVersion().equals(Version.ZERO)) {
            intent = replica.read(Key.intentOf(slot.number()));
        }
        Body.Promise own = new Body.Promise(replica.promised(), intent);
        replica.promise(term);
        requests.send(this, group.quorum().all());
        replica.whenSynced(() -> requests.answer(this, group.self(), own));
    }

    @Override
    protected Body.Fenced body() {
        return new Body.Claim(intent.version());
    }

    @Override
    protected boolean isLive() {
        return slot.election().isCurrent(ballot);
    }

    @Override
    protected void onReply(int position, Body.Reply reply) {
        Body.Promise promise = (Body.Promise) reply;
        if (legacy != null && promise.previous() != legacy.term() && !group.isJoining(position)) {
            legacy = null;
        }
        if (promise.newerIntent().version().isAbove(intent.version())) {
            intent = promise.newerIntent();
        }
        if ((answered & (1 << group.self())) != 0 && group.quorum().isMetBy(answered)) {
            Tenure tenure = new Tenure(slot, group, term, legacy == null ? 0 : legacy.sweptWithUnder(group.entry()));
            slot.election().won(tenure);
            tenure.intents().open(intent, tenure::serve);
        }
    }

    @Override
    protected boolean onTimeout() {
        return true;
    }
}
