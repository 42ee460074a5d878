package dev.ringway.membership.home;

import dev.ringway.formats.InputException;
import org.jspecify.annotations.Nullable;

/** A home did not do what was asked. The message reads {@code place: cause}, and holds no secret. */
public final class HomeException extends RuntimeException {
    private final String reason;
    private final boolean doubtful;

    private HomeException(String where, String reason, boolean doubtful, @Nullable Throwable cause) {
        super(InputException.printable(where + ": " + reason), cause);
        this.reason = reason;
        this.doubtful = doubtful;
    }

    /** The home said no, so nothing was stored. */
    public static HomeException refused(String where, String reason, @Nullable Throwable cause) {
        return new HomeException(where, reason, false, cause);
    }

    /** No answer came, so a write may have been stored, or may be yet. */
    public static HomeException unanswered(String where, String reason, @Nullable Throwable cause) {
        return new HomeException(where, reason, true, cause);
    }

    /** Keeps the thread's interrupt for its caller to see. */
    public static HomeException interrupted(String where, InterruptedException cause) {
        Thread.currentThread().interrupt();
        return unanswered(where, "interrupted", cause);
    }

    /** Returns the message without the place. */
    public String reason() {
        return reason;
    }

    /** Returns whether a write that ended so may have taken effect. */
    public boolean isDoubtful() {
        return doubtful;
    }
}
