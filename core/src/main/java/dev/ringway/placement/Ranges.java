package dev.ringway.placement;

/**
 * Cuts of the circle between which all keys have the same replicas.
 *
 * <p>Range {@code i} runs from just after the end of range {@code i - 1} to its own end. Range 0 also takes what lies
 * past the last end. Ends rise as unsigned numbers; one that repeats makes an empty range.
 */
public interface Ranges {
    int count();

    /** Returns the last position of a range. */
    long end(int range);

    /** Returns the range that holds a position: the first that ends at or after it, or else 0. */
    int at(long position);
}
