package dev.ringway.replication.data;

/**
 * A term is a {@code long} that orders by the slot's epoch (28 bits), a number (31 bits) and the coordinator's position
 * in that epoch's entry (4 bits). An epoch has one entry, so no two members can make the same term.
 */
public final class Term {
    public static final long NONE = 0;
    public static final long MAX_EPOCH = (1L << 28) - 1;

    private static final int POSITION_BITS = 4;
    private static final int EPOCH_SHIFT = 35;

    private Term() {}

    /** Returns what lies above every term of earlier epochs and below every term of this one. */
    public static long floor(long epoch) {
        return epoch << EPOCH_SHIFT;
    }

    /** Returns a term in {@code epoch} above {@code seen}, which must not be of a later epoch. */
    public static long above(long seen, long epoch, int position) {
        long term = (((Math.max(seen, floor(epoch)) >>> POSITION_BITS) + 1) << POSITION_BITS) | position;
        if (epoch(term) != epoch) {
            throw new IllegalStateException("epoch " + epoch + " has no term above " + describe(seen));
        }
        return term;
    }

    public static long epoch(long term) {
        return term >>> EPOCH_SHIFT;
    }

    public static String describe(long term) {
        long rest = term - floor(epoch(term));
        return epoch(term) + "." + (rest >>> POSITION_BITS) + "." + (rest & ((1 << POSITION_BITS) - 1));
    }
}
