package dev.ringway.membership;

import dev.ringway.membership.home.HomeException;

/** A change was sent, and the home has not said since whether it took effect. It does so at most once. */
public final class UnknownOutcomeException extends RuntimeException {
    private final String id;

    UnknownOutcomeException(String id, HomeException cause) {
        super(
                cause.getMessage() + "; the change may or may not have been made. Look for its id, " + id
                        + ", in the history before you repeat it",
                cause);
        this.id = id;
    }

    /** Returns the id that the map's history shows if the change was made. */
    public String id() {
        return id;
    }
}
