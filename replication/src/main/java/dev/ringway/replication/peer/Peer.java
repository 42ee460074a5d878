package dev.ringway.replication.peer;

import dev.ringway.replication.data.ByteWriter;
import dev.ringway.replication.message.Envelope.Progress;
import org.jspecify.annotations.Nullable;

/** One member, this node included, as this node sees it. {@link Peers} keeps it current. */
public final class Peer {
    private final long member;

    boolean up;
    boolean suspect;
    boolean full;
    boolean leaving;
    boolean behind;
    int sharedSlots;
    int outages;
    long upSince;

    long heardAt = Clock.NEVER;
    long heardBothWaysAt = Clock.NEVER;
    long wantedHeartbeatsAt = Clock.NEVER;
    long boot;
    long sequenceHeard;
    boolean lostSome;
    long doubtedAt = Clock.NEVER;
    Progress furthest = Progress.NONE;

    @Nullable
    ByteWriter outbox;

    boolean queued;
    long sequenceSent;
    long sentAt = Clock.NEVER;

    private long repairBacklog;

    Peer(long member) {
        this.member = member;
    }

    public long member() {
        return member;
    }

    /** Returns whether it and this node hear each other. A new neighbour is up until it has had time to be heard. */
    public boolean isUp() {
        return up;
    }

    /** Returns whether to expect it to coordinate. Of a member that shares no slot with us, only gossip tells. */
    public boolean looksWilling() {
        return !leaving && (up || (sharedSlots == 0 && !suspect));
    }

    public boolean isFull() {
        return full;
    }

    public boolean isLeaving() {
        return leaving;
    }

    /** Returns how often it has gone down, which tells whether it stayed up throughout some work. */
    public int outages() {
        return outages;
    }

    /** Returns when it last came up or restarted. */
    public long upSince() {
        return upSince;
    }

    /** Returns the bytes of repairs sent to it and not yet acknowledged. */
    public long repairBacklog() {
        return repairBacklog;
    }

    public void addRepairBacklog(long bytes) {
        repairBacklog += bytes;
    }
}
