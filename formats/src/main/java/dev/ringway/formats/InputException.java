package dev.ringway.formats;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Input that cannot be used. The message reads {@code file:line: cause}, and is safe to print on a terminal. */
public final class InputException extends RuntimeException {
    private static final int LONGEST_QUOTE = 60;

    public InputException(String file, String cause) {
        super(printable(file + ": " + cause));
    }

    /** Lines count from 1. */
    public InputException(String file, long line, String cause) {
        this(file + ":" + line, cause);
    }

    /** Says in plain words why a file could not be read or written. */
    public static InputException of(String file, IOException failure) {
        String cause;
        if (failure instanceof NoSuchFileException) {
            cause = "no such file or folder";
        } else if (failure instanceof AccessDeniedException) {
            cause = "permission denied";
        } else if (failure instanceof CharacterCodingException) {
            cause = "it is not UTF-8 text; save it as UTF-8";
        } else if (failure instanceof FileSystemException refusal && refusal.getReason() != null) {
            cause = refusal.getReason();
        } else {
            cause = String.valueOf(failure.getMessage());
        }
        InputException exception = new InputException(file, cause);
        exception.initCause(failure);
        return exception;
    }

    /** Quotes a piece of input for a message, cut short if it is long. */
    public static String quote(String text) {
        return "'" + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "…" : text) + "'";
    }

    /** Replaces control characters, which could drive a terminal or forge a log line. */
    public static String printable(String text) {
        return text.replaceAll("\\p{Cc}", "\uFFFD");
    }
}
