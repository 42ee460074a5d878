package dev.ringway.net.wire;

/** Bytes after which the start of the next frame cannot be found, so that the connection must end. */
public final class ProtocolException extends RuntimeException {
    public ProtocolException(String cause) {
        super(cause, null, false, false);
    }
}
