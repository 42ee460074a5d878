package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.Term;
import dev.ringway.replication.message.Body;
import dev.ringway.replication.message.Message;
import dev.ringway.replication.peer.Peer;
import dev.ringway.replication.peer.Peers;
import org.jspecify.annotations.Nullable;

/** One attempt to get a slot: a pre-vote, which changes no state anywhere, and then a {@link Claim}. */
final class Ballot {
    private final Slot slot;
    private final Group group;
    private final long deadline;
    private int yes;
    private int no;
    private long claimed = Term.NONE;
    private boolean refused;

    /** Sends the pre-vote. */
    Ballot(Slot slot, Group group) {
        this.slot = slot;
        this.group = group;
        deadline = slot.context().clock().now() + slot.context().settings().resendMillis();
        yes = 1 << group.self();
        for (int position = 0; position < group.size(); position++) {
            if (position != group.self() && group.peer(position).isUp()) {
                ask(slot, group, group.peer(position));
            }
        }
    }

    /** Sends one pre-vote, after the entry, so that no claim waits for the map's home. */
    static void ask(Slot slot, Group group, Peer voter) {
        Peers peers = slot.context().peers();
        peers.send(voter, Message.notice(slot.number(), new Body.Entry(group.entry())));
        peers.send(voter, new Message(slot.number(), Term.floor(group.entry().epoch()), 0, new Body.Prevote()));
    }

    /** Returns when the pre-vote has failed, if it has not passed. */
    long deadline() {
        return deadline;
    }

    void count(Peer voter, boolean agrees) {
        if (agrees) {
            yes |= group.bit(voter);
        } else {
            no |= group.bit(voter);
        }
    }

    void refused(long term) {
        refused |= term == claimed;
    }

    boolean canWin(long now) {
        return isClaiming() ? !refused : now < deadline && group.quorum().isMetBy(yes | (group.up() & ~no));
    }

    boolean isWelcome() {
        return group.quorum().isMetBy(yes);
    }

    boolean isClaiming() {
        return claimed != Term.NONE;
    }

    void claim(long highestSeen, @Nullable Legacy legacy) {
        claimed = Term.above(highestSeen, group.entry().epoch(), group.self());
        new Claim(slot, group, claimed, this, legacy).start();
    }
}
