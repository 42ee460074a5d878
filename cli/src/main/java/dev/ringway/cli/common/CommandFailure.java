package dev.ringway.cli.common;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Ends a command with an exit status and a message, and no stack trace. */
public final class CommandFailure extends RuntimeException {
    public static final int FAILED = 1;
    public static final int BAD_INPUT = 2;

    private static final int KILLED_BY_SIGPIPE = 141;

    private final int status;

    private CommandFailure(int status, @Nullable String message) {
        super(message);
        this.status = status;
    }

    /** A check or an operation failed. */
    public static CommandFailure failed(String message) {
        return new CommandFailure(FAILED, message);
    }

    /** A check failed, and the report that was printed says how. */
    public static CommandFailure checkFailed() {
        return new CommandFailure(FAILED, null);
    }

    public static CommandFailure badInput(String message) {
        return new CommandFailure(BAD_INPUT, message);
    }

    /** The reader has gone, as after {@code | head}. Other Unix tools end silently then, with this status. */
    static CommandFailure readerGone() {
        return new CommandFailure(KILLED_BY_SIGPIPE, null);
    }

    public int status() {
        return status;
    }

    public Optional<String> explanation() {
        return Optional.ofNullable(getMessage());
    }
}
