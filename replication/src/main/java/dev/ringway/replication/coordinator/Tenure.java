package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.Version;
import dev.ringway.replication.host.Counter;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.replication.peer.Clock;
import dev.ringway.replication.peer.Peer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * One term as coordinator of one slot. All of it is dropped when the term ends.
 *
 * <pre>
 * OPENING   finishes or buries the last intent      to SERVING by serve, or to DRAINING by retire
 * SERVING   runs tasks and repairs                  to DRAINING by retire
 * DRAINING  only collects answers already earned    to ENDED when there are none to come, or after a while
 * </pre>
 *
 * Draining is why a planned change costs clients no unknown outcome. It stamps and stores nothing, so it is safe even
 * after this node has promised a later term or erased the slot.
 */
public final class Tenure {
    private enum Stage {
        OPENING,
        SERVING,
        DRAINING,
        ENDED
    }

    private final Slot slot;
    private final Group group;
    private final long term;
    private final Keys keys;
    private final Intents intents;
    private final Confirmations confirmations;
    private final Upkeep upkeep;
    private final Set<Job> running = new LinkedHashSet<>();
    private Stage stage = Stage.OPENING;
    private boolean opened;
    private boolean yielding;
    private boolean unsent;
    private int refusers;
    private long watchedAt = Clock.NEVER;

    Tenure(Slot slot, Group group, long term, int sweptWith) {
        this.slot = slot;
        this.group = group;
        this.term = term;
        keys = new Keys(this, sweptWith | (1 << group.self()));
        intents = new Intents(this);
        confirmations = new Confirmations(this);
        upkeep = slot.context().upkeep().apply(this);
    }

    void serve() {
        if (stage == Stage.OPENING) {
            stage = Stage.SERVING;
            opened = true;
            context().counters().increment(Counter.TERMS_OPENED);
            upkeep.review();
            slot.wake();
        }
    }

    /** Starts nothing more, and ends when what has begun is finished. This node then claims again if it can. */
    public void retire() {
        if (isActive()) {
            flush();
            stage = Stage.DRAINING;
            context().clock().at(context().clock().now() + context().settings().silenceMillis(), this::end);
            slot.wake();
        }
    }

    /** Retires before the next turn's repairs. For work that broke off half done: the next term begins it afresh. */
    public void retireSoon() {
        context().clock().at(context().clock().now(), this::retire);
    }

    /** Retires, and leaves the slot to others. */
    public void giveUp() {
        yielding = true;
        retire();
    }

    void refusedBy(Peer peer) {
        refusers |= group.bit(peer);
        retire();
        review();
    }

    void askedBy(Peer asker) {
        int position = group.positionOf(asker);
        // The wait keeps a flapping node from pulling its slots to and fro.
        long steadyFor = context().clock().now() - asker.upSince();
        if (isServing()
                && position >= 0
                && position < group.self()
                && asker.isUp()
                && steadyFor >= context().settings().silenceMillis()) {
            upkeep.handBack(position);
        }
    }

    void review() {
        if (!group.quorum().isMetBy(group.up() & ~refusers)) {
            retire();
            end();
        } else if (context().peers().self().isLeaving()) {
            giveUp();
        } else if (isServing()) {
            upkeep.review();
        }
    }

    void endIfDrained() {
        if (stage == Stage.DRAINING && running.isEmpty() && !keys.hasPending()) {
            end();
        }
    }

    private void end() {
        if (stage == Stage.DRAINING) {
            stage = Stage.ENDED;
            List.copyOf(running).forEach(job -> job.fail(Outcome.INTERRUPTED));
            boolean clean = opened
                    && !keys.hasPending()
                    && !intents.holdsAny()
                    && (!group.entry().isJoint() || hasCopied());
            int current = keys.sweptWith() & ~upkeep.everBehind();
            slot.election().ended(clean ? new Legacy(term, group.entry(), current) : null, yielding);
        }
    }

    void began(Job job) {
        job.tenure = this;
        running.add(job);
    }

    void finished(Job job) {
        running.remove(job);
        progressed();
    }

    /** Notes that something finished, which a draining term may be waiting for. */
    void progressed() {
        if (stage == Stage.DRAINING) {
            slot.wake();
        }
    }

    /** Arranges for {@link #flush} at the end of the turn. */
    void sendLater() {
        if (!unsent) {
            unsent = true;
            context().agenda().addUnsent(this);
        }
    }

    void flush() {
        unsent = false;
        keys.flush();
        confirmations.flush();
    }

    /** Returns the next version. */
    Version stamp() {
        if (!isActive()) {
            throw new IllegalStateException("slot " + slot.number() + " stamped after its term had ended");
        }
        return new Version(term, context().requests().next());
    }

    Version watch() {
        watchedAt = context().clock().now();
        return new Version(term, context().requests().mark());
    }

    /** Returns when a client last began to watch a key. A new term would abort its transaction. */
    public long watchedAt() {
        return watchedAt;
    }

    /** Returns whether it may stamp and store. */
    boolean isActive() {
        return stage == Stage.OPENING || stage == Stage.SERVING;
    }

    public boolean isServing() {
        return stage == Stage.SERVING;
    }

    boolean hasEnded() {
        return stage == Stage.ENDED;
    }

    /** Returns whether the handover may flip: the joining replicas, and a quorum with them, hold every chosen key. */
    public boolean hasCopied() {
        return opened && keys.isSwept() && (group.quorum().joining() & ~keys.sweptWith()) == 0;
    }

    public Slot slot() {
        return slot;
    }

    public Context context() {
        return slot.context();
    }

    public Group group() {
        return group;
    }

    public long term() {
        return term;
    }

    public Keys keys() {
        return keys;
    }

    public Intents intents() {
        return intents;
    }

    public Upkeep upkeep() {
        return upkeep;
    }

    Confirmations confirmations() {
        return confirmations;
    }
}
