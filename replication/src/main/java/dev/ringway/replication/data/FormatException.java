package dev.ringway.replication.data;

/** Bytes from a peer or from the disk are damaged, of another format version, or meant for another member. */
public final class FormatException extends RuntimeException {
    public FormatException(String message) {
        super(message);
    }
}
