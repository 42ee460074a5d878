package dev.ringway.ownership;

/** The positions from {@code first} to {@code last}, both included, as unsigned numbers. It never wraps. */
public record Range(long first, long last) {
    public boolean contains(long position) {
        return Long.compareUnsigned(position - first, last - first) <= 0;
    }

    /** Returns its size as a fraction of the circle. */
    public double share() {
        return share(first, last);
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
