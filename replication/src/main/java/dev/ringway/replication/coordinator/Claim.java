package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.Key;
import dev.ringway.replication.data.KeyRecord;
import dev.ringway.replication.data.Term;
import dev.ringway.replication.data.Version;
import dev.ringway.replication.host.Counter;
import dev.ringway.replication.message.Body;
import dev.ringway.replication.replica.Replica;

/** Collects promises for a new term from a quorum that includes this node, and with them the newest intent. */
final class Claim extends Request {
    /**
     * What a term that ended with nothing pending leaves to the next, if no other came between.
     *
     * @param sweptWith the members that its copy had been compared with
     */
    record Legacy(long term, int sweptWith) {
        static final Legacy NONE = new Legacy(Term.NONE, 0);
    }

    private final Ballot ballot;
    private final Legacy legacy;
    private KeyRecord intent = KeyRecord.ABSENT;
    private boolean unbroken;

    Claim(Slot slot, Group group, long term, Ballot ballot, Legacy legacy) {
        super(slot, group, term);
        this.ballot = ballot;
        this.legacy = legacy;
        unbroken = Term.epoch(legacy.term()) == Term.epoch(term);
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
        unbroken &= promise.previous() == legacy.term();
        if (promise.newerIntent().version().isAbove(intent.version())) {
            intent = promise.newerIntent();
        }
        if ((answered & (1 << group.self())) != 0 && group.quorum().isMetBy(answered)) {
            Tenure tenure = new Tenure(slot, group, term, unbroken ? legacy.sweptWith() : 0);
            slot.election().won(tenure);
            tenure.intents().open(intent, tenure::serve);
        }
    }

    @Override
    protected boolean onTimeout() {
        return true;
    }
}
