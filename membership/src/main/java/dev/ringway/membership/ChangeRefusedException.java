package dev.ringway.membership;

/** A change was not made, and never will be by this call. The message is written for the person who asked for it. */
public final class ChangeRefusedException extends RuntimeException {
    private final Reason reason;

    /** Why. */
    public enum Reason {
        /** The map is no longer the one that the change was planned on. Plan it again. */
        OUTDATED,
        /** Another change is under way, or none is there to abort. */
        WRONG_MOMENT,
        /** A registered process forbids it, or holds a map that the home has lost. */
        VETOED,
        /** The home has a map already. */
        EXISTS,
        /** The map would not fit its home. */
        TOO_LARGE
    }

    ChangeRefusedException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }
}
