package dev.ringway.store.folder;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The node cannot start or go on. The message tells the operator why, and what to do. */
public final class NodeFailure extends RuntimeException {
    private static final String START_AGAIN = "', and start the node again";
    private static final long NO_ROOM = 1 << 20;

    private final boolean outOfSpace;

    public NodeFailure(String message) {
        this(message, null);
    }

    public NodeFailure(String message, @Nullable Throwable cause) {
        this(message, cause, false);
    }

    private NodeFailure(String message, @Nullable Throwable cause, boolean outOfSpace) {
        super(message, cause);
        this.outOfSpace = outOfSpace;
    }

    /** For a failure that ends once the disk has room. */
    public static NodeFailure outOfSpace(String message, Throwable cause) {
        return new NodeFailure(message, cause, true);
    }

    /** For a file that cannot be read or written. Java names a full disk only in words, which the locale may change. */
    public static NodeFailure of(Path folder, String message, Exception cause) {
        String words = String.valueOf(cause.getMessage());
        boolean full = words.contains("No space left")
                || words.contains("quota exceeded")
                || (cause instanceof IOException && hasNoRoom(folder));
        return new NodeFailure(message, cause, full);
    }

    /** Returns whether a folder's disk is too full to try a start. */
    public static boolean hasNoRoom(Path folder) {
        return folder.toFile().getTotalSpace() > 0 && folder.toFile().getUsableSpace() < NO_ROOM;
    }

    public boolean isOutOfSpace() {
        return outOfSpace;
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
