package dev.ringway.simulation.history;

/**
 * What the checker found.
 *
 * @param explanation unless it is linearizable, the first call that fits no order, and those around it
 */
public record Verdict(Kind kind, String explanation) {
    public enum Kind {
        LINEARIZABLE,
        NOT_LINEARIZABLE,
        /** The search ran out of steps. This is a failure to look into, never a pass. */
        UNDECIDED
    }

    public boolean isLinearizable() {
        return kind == Kind.LINEARIZABLE;
    }
}
