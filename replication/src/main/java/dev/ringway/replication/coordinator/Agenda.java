package dev.ringway.replication.coordinator;

import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.Queue;
import java.util.Set;

/** The slots that have something to do in this turn. No other slot is looked at. */
public final class Agenda {
    private static final long MAX_UNCHOSEN_BYTES = 24 << 20;

    private final Queue<Slot> ready = new ArrayDeque<>();
    private final Queue<Tenure> unsent = new ArrayDeque<>();
    private final Set<Slot> stalled = new LinkedHashSet<>();
    private long unchosenBytes;
    private boolean started;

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
        return !ready.isEmpty();
    }

    public void runReady() {
        while (!ready.isEmpty()) {
            ready.remove().advance();
        }
    }

    /** Sends what was stamped in this turn. */
    public void sendStamped() {
        while (!unsent.isEmpty()) {
            unsent.remove().flush();
        }
    }

    /** Returns whether there is room for another write, and if not, wakes the slot when there is. */
    boolean admitsWrite(Slot slot) {
        if (unchosenBytes >= MAX_UNCHOSEN_BYTES) {
            stalled.add(slot);
            return false;
        }
        return true;
    }

    void addUnchosen(long bytes) {
        unchosenBytes += bytes;
        if (!stalled.isEmpty() && unchosenBytes < MAX_UNCHOSEN_BYTES) {
            stalled.forEach(Slot::wake);
            stalled.clear();
        }
    }
}
