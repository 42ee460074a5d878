package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.Term;
import dev.ringway.replication.message.Body;
import dev.ringway.replication.message.Message;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.replication.peer.Clock;
import dev.ringway.replication.peer.Peer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Who coordinates a slot, and when this node claims it. Safety never rests on this: the replicas' fence gives that.
 *
 * <p>The {@code holder} is the member believed to coordinate. Only its own word starts that belief, and only its
 * {@link Body.Yield}, its silence or another's higher term ends it. Where a word may have been lost, it is asked.
 *
 * <pre>
 * no holder is up   after a wait by rank: pre-vote, claim, and a {@link Tenure}
 * another holds     if this node precedes it: ask now and then, until it yields
 * this node holds   when the tenure ends: claim again at once, or else yield
 * </pre>
 */
public final class Election {
    private static final int MAX_DOUBLINGS = 4;

    private final Slot slot;
    private final Context context;
    private final Peer self;
    private @Nullable Peer holder;
    private boolean doubted;

    // A coordinator that a voter hears and this node does not. Clients may reach it all the same.
    private @Nullable Peer rumoured;
    private @Nullable Ballot ballot;
    private @Nullable Legacy legacy;
    private long highestSeen;
    private int failures;
    private long vacantSince = Clock.NEVER;
    private long retryAt = Clock.NEVER;
    private long askAt = Clock.NEVER;
    private long alarmAt = Clock.NEVER;

    Election(Slot slot) {
        this.slot = slot;
        context = slot.context();
        self = context.peers().self();
    }

    /** Returns where clients should go: the coordinator, or else the replica that should become it. */
    public @Nullable Peer coordinator() {
        Group group = slot.group();
        Peer working = working();
        if (working != null || group == null) {
            return working;
        }
        return trustsRumour() ? rumoured : group.preferred();
    }

    /** Returns why tasks cannot wait here while this node is not serving, or null if they can. */
    @Nullable
    Outcome refusal() {
        Group group = slot.group();
        Peer working = working();
        if (group == null) {
            return Outcome.UNAVAILABLE;
        } else if (working != null) {
            return working == self ? null : Outcome.MOVED;
        } else if (!group.isCandidate() || trustsRumour()) {
            return Outcome.MOVED;
        }
        return group.hasQuorum() ? null : Outcome.UNAVAILABLE;
    }

    /** Returns the coordinator, if it is another member and is heard. */
    @Nullable
    Peer workingPeer() {
        return holder == self ? null : working();
    }

    private @Nullable Peer working() {
        return holder != null && holder.isUp() ? holder : null;
    }

    private boolean trustsRumour() {
        return rumoured != null
                && vacantSince != Clock.NEVER
                && now() - vacantSince > 2L * context.settings().silenceMillis();
    }

    /** Looks at the slot afresh, after anything that may change what to do. */
    public void review() {
        Group group = slot.group();
        Tenure tenure = slot.tenure();
        if (tenure != null) {
            tenure.review();
        } else if (group != null && context.agenda().hasStarted()) {
            consider(group);
        }
        if (!slot.isIdle()) {
            slot.wake();
        }
    }

    private void consider(Group group) {
        boolean able = group.isCandidate() && !self.isLeaving() && group.hasQuorum();
        if (ballot != null && !(able && ballot.canWin(now()))) {
            ballot = null;
            retryAt = now() + ((context.settings().heartbeatMillis() / 2L + 1) << Math.min(failures++, MAX_DOUBLINGS));
            disown();
        }
        if (!able) {
            disown();
        }
        Peer working = working();
        if (ballot != null) {
            if (!ballot.isClaiming()) {
                alarm(ballot.deadline());
            }
        } else if (working != null && working != self) {
            vacantSince = Clock.NEVER;
            if ((doubted || (able && group.precedes(working))) && isDue(askAt)) {
                askAt = now() + context.settings().silenceMillis();
                alarm(askAt);
                Ballot.ask(slot, group, working);
            }
        } else if (able) {
            vacantSince = vacantSince == Clock.NEVER ? now() : vacantSince;
            long turn = working == self
                    ? 0
                    : (long) group.rank() * context.settings().silenceMillis() / 4;
            if (isDue(Math.max(retryAt, vacantSince + turn))) {
                Ballot begun = new Ballot(slot, group);
                ballot = begun;
                alarm(begun.deadline());
                claimIfWelcome(begun);
            }
        } else {
            vacantSince = Clock.NEVER;
        }
    }

    private boolean isDue(long time) {
        if (time > now()) {
            alarm(time);
        }
        return time <= now();
    }

    private void alarm(long time) {
        if (alarmAt <= now() || time < alarmAt) {
            alarmAt = time;
            context.clock().at(time, this::review);
        }
    }

    /** Answers a pre-vote of this node's epoch. A cut-off node must not disturb a coordinator that works. */
    public Body.Vote vote(Peer asker) {
        Peer working = working();
        Tenure tenure = slot.tenure();
        Group group = Objects.requireNonNull(slot.group());
        if (tenure != null) {
            tenure.askedBy(asker);
        } else if (working != null && working != asker && working != self) {
            doubt(working); // The asker may be right.
        }
        boolean yes = (working == null || working == asker) && !(ballot != null && group.precedes(asker));
        return new Body.Vote(yes, slot.replica().promised(), working == null ? 0 : working.member());
    }

    /** Takes a vote of this node's epoch. */
    public void onVote(Peer voter, Body.Vote vote) {
        see(vote.promised());
        if (slot.tenure() != null || (ballot != null && ballot.isClaiming())) {
            return;
        }
        if (vote.coordinator() == voter.member()) {
            follow(voter);
            doubted = false;
        } else if (holder == voter) {
            setHolder(null);
        }
        if (ballot != null) {
            ballot.count(voter, vote.yes());
            if (!vote.yes() && vote.coordinator() != 0 && vote.coordinator() != self.member()) {
                rumoured = context.peers().get(vote.coordinator());
            }
            claimIfWelcome(ballot);
        }
        review();
    }

    private void claimIfWelcome(Ballot current) {
        if (current.isWelcome()) {
            setHolder(self);
            current.claim(Math.max(highestSeen, slot.replica().promised()), legacy);
        }
    }

    /** Steps aside for a member whose request is about to be served, while this node's promise is still its own. */
    public void follow(Peer coordinator) {
        if (holder != coordinator) {
            Tenure tenure = slot.tenure();
            if (tenure != null) {
                tenure.retire();
            }
            ballot = null;
            failures = 0;
            setHolder(coordinator);
            review();
        }
    }

    public void onYield(Peer from) {
        if (holder == from) {
            setHolder(null);
            review();
        }
    }

    public void onRefusal(Peer from, long term, long promised) {
        see(promised);
        Tenure tenure = slot.tenure();
        if (tenure != null && tenure.term() == term) {
            tenure.refusedBy(from);
        } else if (ballot != null) {
            ballot.refused(term);
            review();
        }
    }

    /** Asks the peer whether it still coordinates, if it is believed to. */
    public void doubt(Peer peer) {
        if (holder == peer) {
            doubted = true;
            review();
        }
    }

    /** Starts over under a new entry. */
    void restart() {
        ballot = null;
        failures = 0;
        retryAt = Clock.NEVER;
        if (holder != self && !slot.replica().isMember()) {
            setHolder(null);
        }
        review();
    }

    boolean isCurrent(Ballot candidate) {
        return ballot == candidate;
    }

    void won(Tenure tenure) {
        ballot = null;
        failures = 0;
        vacantSince = Clock.NEVER;
        slot.setTenure(tenure);
    }

    void ended(@Nullable Legacy left, boolean yielding) {
        slot.setTenure(null);
        legacy = left;
        if (holder != self) {
            sendYield(); // Its last requests may have made a replica believe in this node again.
        } else if (yielding) {
            disown();
        }
        review();
    }

    private void disown() {
        if (holder == self) {
            setHolder(null);
        }
    }

    private void setHolder(@Nullable Peer next) {
        if (holder == self && next != self) {
            sendYield();
        }
        holder = next;
        doubted = false;
        rumoured = null;
    }

    private void sendYield() {
        Group group = Objects.requireNonNull(slot.group());
        for (int position = 0; position < group.size(); position++) {
            if (position != group.self()) {
                context.peers().send(group.peer(position), Message.notice(slot.number(), new Body.Yield()));
            }
        }
    }

    private void see(long term) {
        if (Term.epoch(term) <= slot.replica().epoch()) {
            highestSeen = Math.max(highestSeen, term);
        }
    }

    private long now() {
        return context.clock().now();
    }
}
