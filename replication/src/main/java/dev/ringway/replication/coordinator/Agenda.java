package dev.ringway.replication.coordinator;

import dev.ringway.replication.host.Resources;
import dev.ringway.replication.operation.Operation;
import dev.ringway.replication.peer.Clock;
import dev.ringway.replication.peer.Peers;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.Queue;
import java.util.Set;

/** The slots that have something to do, and the time and memory that they have for it. No other slot is looked at. */
public final class Agenda {
    private static final long MOST_SPARE_BYTES = 8 << 20;

    private final Queue<Slot> ready = new ArrayDeque<>();
    private final Queue<Tenure> unsent = new ArrayDeque<>();
    private final Set<Slot> stalled = new LinkedHashSet<>();
    private final TurnBudget budget;
    private final Peers peers;

    // The room for unchosen writes beyond the largest, so that one large write never holds up the small ones.
    private final long spareBytes;

    private final long maxUnchosenBytes;
    private final long maxReplyBytes;
    private long unchosenBytes;
    private long replyBytes;
    private long slotsAdvanced;
    private boolean resumed;
    private boolean started;

    public Agenda(Resources resources, Clock clock, Peers peers) {
        this.peers = peers;
        budget = new TurnBudget(clock, resources.stopwatch());
        spareBytes = Math.min(MOST_SPARE_BYTES, resources.bufferBytes() / 4);
        maxUnchosenBytes = Operation.MAX_WRITE_BYTES + spareBytes;
        maxReplyBytes = resources.bufferBytes();
    }

    /** Lets slots be claimed. */
    public void start() {
        started = true;
    }

    public boolean hasStarted() {
        return started;
    }

    void add(Slot slot) {
        ready.add(slot);
    }

    void addUnsent(Tenure tenure) {
        unsent.add(tenure);
    }

    public boolean hasReady() {
        return !ready.isEmpty() || resumed;
    }

    /** Advances slots until the turn's time is up. The rest come first in the next turn. */
    public void runReady() {
        budget.beginTurn();
        while (!ready.isEmpty() && budget.hasTime()) {
            slotsAdvanced++;
            ready.remove().advance();
        }
        resumed = budget.resumeOne(slotsAdvanced, this::hasDrained);
    }

    /** Returns whether a large write, or a large reply, would find little ahead of it. */
    boolean hasDrained(boolean forWrite) {
        boolean room =
                forWrite ? unchosenBytes < spareBytes * 3 / 4 && !peers.anyBehind() : replyBytes < maxReplyBytes / 8;
        return room && !peers.anyCongested();
    }

    TurnBudget budget() {
        return budget;
    }

    /** Returns the count of slots advanced at which all that are ready now will have had a go. */
    long endOfRound() {
        return slotsAdvanced + ready.size();
    }

    /** Sends what was stamped in this turn. */
    public void sendStamped() {
        while (!unsent.isEmpty()) {
            unsent.remove().flush();
        }
    }

    /** Returns whether there is room for another operation, and if not, wakes the slot when there may be. */
    boolean admits(Slot slot, boolean writes) {
        if (replyBytes >= maxReplyBytes || (writes && unchosenBytes >= maxUnchosenBytes)) {
            stalled.add(slot);
            return false;
        }
        return true;
    }

    void addUnchosen(long bytes) {
        unchosenBytes = change(unchosenBytes, bytes, maxUnchosenBytes);
    }

    void addReply(long bytes) {
        replyBytes = change(replyBytes, bytes, maxReplyBytes);
    }

    private long change(long held, long bytes, long limit) {
        if (held >= limit && held + bytes < limit) {
            stalled.forEach(Slot::wake);
            stalled.clear();
        }
        return held + bytes;
    }
}
