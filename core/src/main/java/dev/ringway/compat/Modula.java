package dev.ringway.compat;

import dev.ringway.placement.internal.Points;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.function.LongToIntFunction;

/** A list in which each node stands some number of times, and a 32-bit hash that picks the entry by its remainder. */
final class Modula implements LongToIntFunction {
    private final long length;
    private final long step;
    // The list, stretched over the circle, so that its size does not grow with the weights.
    private final Points lastEntries;

    Modula(int[] order, IntUnaryOperator entries) {
        length = Arrays.stream(order).map(entries).asLongStream().sum();
        step = Long.divideUnsigned(-1L, length);
        Points.Builder points = new Points.Builder(order.length);
        long last = -1;
        for (int node : order) {
            last += entries.applyAsInt(node);
            points.add(last * step, node);
        }
        lastEntries = points.build();
    }

    @Override
    public int applyAsInt(long position) {
        return lastEntries.nodeAt((position >>> Integer.SIZE) % length * step);
    }
}
