package dev.ringway.replication.peer;

import java.util.PriorityQueue;

/**
 * The time as the host last gave it, and alarms. Only time in which this node ran counts: one that wakes from a pause
 * must not take its own silence for that of its peers.
 */
public final class Clock {
    /** Long before the start, yet safe to subtract. */
    public static final long NEVER = Long.MIN_VALUE / 2;

    private final PriorityQueue<Alarm> alarms = new PriorityQueue<>();
    private final long maxStep;
    private long lastTick = NEVER;
    private long now;
    private long wall;
    private long alarmsSet;

    public Clock(long maxStep) {
        this.maxStep = maxStep;
    }

    public void advance(long monotonicMillis, long wallMillis) {
        if (lastTick != NEVER) {
            now += Math.max(0, Math.min(monotonicMillis - lastTick, maxStep));
        }
        lastTick = monotonicMillis;
        wall = wallMillis;
    }

    /** Returns the milliseconds for which this node has run. */
    public long now() {
        return now;
    }

    public long wall() {
        return wall;
    }

    public void at(long time, Runnable action) {
        alarms.add(new Alarm(time, alarmsSet++, action));
    }

    /** Runs the alarms that are due. */
    public void ring() {
        while (!alarms.isEmpty() && alarms.element().time <= now) {
            alarms.remove().action.run();
        }
    }

    private record Alarm(long time, long order, Runnable action) implements Comparable<Alarm> {
        @Override
        public int compareTo(Alarm other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
        }
    }
}
