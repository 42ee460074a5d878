package dev.ringway.ownership;

import dev.ringway.placement.Ranges;
import java.util.function.Consumer;

/** The positions from {@code first} to {@code last}, both included, as unsigned numbers. It never wraps. */
public record Range(long first, long last) {
    public boolean contains(long position) {
        return Long.compareUnsigned(position - first, last - first) <= 0;
    }

    /** Returns its size as a fraction of the circle. */
    public double share() {
        return share(first, last);
    }

    /** Gives each range that is not empty to {@code visitor}, from position 0 upward, cut in two where it wraps. */
    public static void forEach(Ranges ranges, Consumer<Range> visitor) {
        Segments.forEach(ranges, ranges, (first, last) -> visitor.accept(new Range(first, last)));
    }

    static double share(long first, long last) {
        long span = last - first;
        return ((double) (span >>> 1) * 2 + (double) (span & 1) + 1) * 0x1p-64;
    }

    @Override
    public String toString() {
        return "[" + Long.toUnsignedString(first) + ", " + Long.toUnsignedString(last) + "]";
    }
}
