package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.Quorum;
import dev.ringway.replication.data.SlotEntry;
import dev.ringway.replication.message.Message;
import dev.ringway.replication.peer.Peer;
import dev.ringway.replication.peer.Peers;
import java.util.Arrays;

/** The members of one entry of a slot, by position, as this node sees them. */
public final class Group {
    private final SlotEntry entry;
    private final Peer[] peers;
    private final int self;

    Group(SlotEntry entry, Peers all) {
        this.entry = entry;
        self = entry.positionOf(all.self().member());
        peers = new Peer[entry.size()];
        Arrays.setAll(peers, position -> all.get(entry.member(position)));
    }

    public SlotEntry entry() {
        return entry;
    }

    public Quorum quorum() {
        return entry.quorum();
    }

    public int size() {
        return peers.length;
    }

    public Peer peer(int position) {
        return peers[position];
    }

    /** Returns this node's position, or -1. */
    public int self() {
        return self;
    }

    int positionOf(Peer peer) {
        return entry.positionOf(peer.member());
    }

    /** Returns the set that holds only this peer, or the empty one if it is no member. */
    int bit(Peer peer) {
        int position = positionOf(peer);
        return position < 0 ? 0 : 1 << position;
    }

    public int up() {
        int up = 0;
        for (int position = 0; position < peers.length; position++) {
            up |= peers[position].isUp() ? 1 << position : 0;
        }
        return up;
    }

    int congested(Peers all) {
        int congested = 0;
        for (int position = 0; position < peers.length; position++) {
            congested |= all.isCongested(peers[position]) ? 1 << position : 0;
        }
        return congested;
    }

    public boolean allUp() {
        return up() == quorum().all();
    }

    public boolean hasQuorum() {
        return quorum().isMetBy(up());
    }

    public boolean isJoining(int position) {
        return (quorum().joining() & (1 << position)) != 0;
    }

    /** Returns whether this node may claim. A joining replica never needs to: a quorum includes others. */
    boolean isCandidate() {
        return self >= 0 && !isJoining(self);
    }

    boolean anyFull() {
        for (Peer peer : peers) {
            if (peer.isFull() && peer.isUp()) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether this node is preferred to the peer as coordinator. */
    boolean precedes(Peer peer) {
        int position = positionOf(peer);
        return isCandidate() && (position < 0 || self < position || peer.isLeaving());
    }

    /** Returns how many replicas should get the chance to claim before this node. */
    int rank() {
        return (int) Arrays.stream(peers, 0, self).filter(Peer::looksWilling).count();
    }

    /** Returns the replica that should coordinate. */
    Peer preferred() {
        for (int position = 0; position < entry.replicas().size(); position++) {
            if (peers[position].looksWilling()) {
                return peers[position];
            }
        }
        return peers[0];
    }

    /** Sends to those of the members that are up, other than this node. */
    void send(Peers all, int members, Message message) {
        for (int position = 0; position < peers.length; position++) {
            if ((members & (1 << position)) != 0 && position != self && peers[position].isUp()) {
                all.send(peers[position], message);
            }
        }
    }
}
