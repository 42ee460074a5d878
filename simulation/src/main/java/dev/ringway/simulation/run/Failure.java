package dev.ringway.simulation.run;

/** A promise that a run broke. */
public record Failure(Kind kind, String detail) {
    /** From the gravest down. */
    public enum Kind {
        /** Clients saw something that no single copy could have shown. */
        NOT_LINEARIZABLE,
        /** The checker gave up. */
        UNDECIDED,
        /** One version named two values, or a promise fell. */
        DISK,
        /** The protocol threw an exception. */
        CRASH,
        /** The cluster did not recover after the faults had ended. */
        STUCK
    }
}
