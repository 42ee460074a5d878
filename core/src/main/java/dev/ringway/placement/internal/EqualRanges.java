package dev.ringway.placement.internal;

import dev.ringway.placement.Ranges;

/** The circle cut into equal parts, as by a table or by slots. Only a position's upper 32 bits choose the part. */
public record EqualRanges(int count) implements Ranges {
    @Override
    public long end(int range) {
        long nextStart = (((range + 1L) << 32) + count - 1) / count;
        return (nextStart << 32) - 1;
    }

    @Override
    public int at(long position) {
        return (int) (((position >>> 32) * count) >>> 32);
    }
}
