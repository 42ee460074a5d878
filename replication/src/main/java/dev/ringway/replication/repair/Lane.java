package dev.ringway.replication.repair;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Runs chores of one kind in order, a few at a time, at a bounded rate of bytes. */
final class Lane {
    private static final int BURST_MILLIS = 50;

    // Even without a limit, a turn must end soon enough for clients and heartbeats.
    private static final long BYTES_A_TURN = 2 << 20;

    private final Deque<Chore> waiting = new ArrayDeque<>();
    private final List<Chore> active = new ArrayList<>();
    private final int width;
    private long bytesPerSecond;
    private double budget;
    private long refilledAt;

    Lane(int width, long bytesPerSecond) {
        this.width = width;
        this.bytesPerSecond = bytesPerSecond;
    }

    void setRate(long rate) {
        bytesPerSecond = rate;
    }

    void add(Chore chore) {
        if (Integer.bitCount(waiting.size()) == 1 && waiting.size() > width) {
            waiting.removeIf(Chore::isOver); // A paused lane must not hoard the chores of ended terms.
        }
        waiting.add(chore);
    }

    /** Moves a chore that was added earlier to the front. */
    void hurry(Chore chore) {
        waiting.addFirst(chore);
    }

    boolean isEmpty() {
        return waiting.isEmpty() && active.isEmpty();
    }

    /** Steps the chores that can, and returns whether more could at once. */
    boolean run(long now) {
        double refill = bytesPerSecond / 1000.0;
        budget = Math.min(budget + refill * (double) (now - refilledAt), refill * BURST_MILLIS);
        refilledAt = now;
        if (isEmpty()) {
            return false;
        }
        active.removeIf(Chore::isOver);
        while (active.size() < width && !waiting.isEmpty()) {
            Chore next = waiting.remove();
            if (!next.isOver() && !active.contains(next)) {
                active.add(next);
            }
        }
        long spent = 0;
        for (Chore chore : active) {
            if (budget > spent && spent < BYTES_A_TURN && canStep(chore)) {
                spent += chore.step((long) Math.ceil(budget - (double) spent));
            }
        }
        budget -= (double) spent;
        return budget > 0 && active.stream().anyMatch(chore -> canStep(chore) || chore.isOver());
    }

    private static boolean canStep(Chore chore) {
        return !chore.isOver() && chore.isReady();
    }
}
