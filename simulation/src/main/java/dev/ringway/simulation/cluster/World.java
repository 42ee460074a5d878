package dev.ringway.simulation.cluster;

import dev.ringway.hash.SplitMix;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** Simulated time, in microseconds, and the one source of chance. */
public final class World {
    public static final long MILLI = 1000;

    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private final SplittableRandom random;
    private long now;
    private long scheduled;

    public World(long seed) {
        random = new SplittableRandom(SplitMix.mix(seed));
    }

    public long now() {
        return now;
    }

    /** Returns how many events there have been, which differs between nearly any two runs that differ. */
    public long events() {
        return scheduled;
    }

    public void after(long micros, Runnable action) {
        events.add(new Event(now + micros, scheduled++, action));
    }

    public void runFor(long micros) {
        long end = now + micros;
        while (!events.isEmpty() && events.element().time <= end) {
            Event event = events.remove();
            now = event.time;
            event.action.run();
        }
        now = end;
    }

    /** Runs in steps until the condition holds, and returns false if it did not within the limit. */
    public boolean runUntil(BooleanSupplier condition, long stepMicros, long limitMicros) {
        for (long end = now + limitMicros; now < end; runFor(stepMicros)) {
            if (condition.getAsBoolean()) {
                return true;
            }
        }
        return false;
    }

    public long anyLong() {
        return random.nextLong();
    }

    public int below(int bound) {
        return random.nextInt(bound);
    }

    public boolean chance(double probability) {
        return probability > 0 && random.nextDouble() < probability;
    }

    /** Returns a number between two positive ones, each order of magnitude being as likely as another. */
    public long around(long least, long most) {
        return (long) (least * StrictMath.exp(random.nextDouble() * StrictMath.log((double) most / least)));
    }

    public <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    /** Returns some of the choices, at least one, in their order. */
    public <T> List<T> someOf(List<T> choices, double probability) {
        List<T> some = choices.stream().filter(choice -> chance(probability)).toList();
        return some.isEmpty() ? List.of(pick(choices)) : some;
    }

    public <T> List<T> shuffled(List<T> items) {
        List<T> shuffled = new ArrayList<>(items);
        for (int i = shuffled.size() - 1; i > 0; i--) {
            Collections.swap(shuffled, i, below(i + 1));
        }
        return shuffled;
    }

    private record Event(long time, long order, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
        }
    }
}
