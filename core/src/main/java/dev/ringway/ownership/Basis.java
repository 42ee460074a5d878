package dev.ringway.ownership;

/**
 * What a measurement rests on.
 *
 * @param keys how many keys were placed; 0 if it is exact
 */
public record Basis(Kind kind, long keys) {
    static final Basis EXACT = new Basis(Kind.EXACT, 0);

    /** The three ways to measure. */
    public enum Kind {
        /** The sizes of the ranges, which is what evenly hashed keys tend to. */
        EXACT,
        /** A seeded {@link Sample}, where a placement has no ranges. */
        SAMPLE,
        /** The caller's own keys. */
        KEYS
    }
}
