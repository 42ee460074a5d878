package dev.ringway.store.folder;

import org.jspecify.annotations.Nullable;

/** The node cannot start or go on. The message tells the operator why, and what to do. */
public final class NodeFailure extends RuntimeException {
    private static final String START_AGAIN = "', and start the node again";

    public NodeFailure(String message) {
        this(message, null);
    }

    public NodeFailure(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** For a disk that has lost or may have lost what it promised, and so must never vote again. */
    public static NodeFailure needsReplacing(String cause, String node) {
        return new NodeFailure(cause
                + ". To fill it from the other replicas, run 'ringway cluster replace "
                + forShell(node) + " " + forShell(node) + START_AGAIN
                + " with a new, empty folder. Keep this one until that change has finished");
    }

    private static String forShell(String word) {
        return word.replaceAll("[\\p{ASCII}&&[^\\w@%+=:,./-]]", "\\\\$0");
    }

    /** Returns the message, with any command in it completed by where the map is. */
    public String messageFor(String map) {
        return String.valueOf(getMessage()).replace(START_AGAIN, " --map " + forShell(map) + START_AGAIN);
    }
}
