package dev.ringway.store.client;

/** A server could not be used. The message names it, and holds no password. */
public final class ServerException extends RuntimeException {
    /** What went wrong, as far as it decides what to do next. */
    public enum Kind {
        /** Trying again may help. */
        PASSING,
        /** It closed the connection at once: it is stopping, or expects TLS or a certificate. Trying again may help. */
        HUNG_UP,
        /** The password or TLS does not fit. */
        LOGIN,
        /** One reply was past {@link RedisLink#MAX_REPLY_BYTES}. */
        TOO_LARGE,
        LASTING
    }

    private final Kind kind;

    public ServerException(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public boolean mayPass() {
        return kind == Kind.PASSING || kind == Kind.HUNG_UP;
    }

    public Kind kind() {
        return kind;
    }
}
