package dev.ringway.proxy.route;

/** What a request does with a key. */
public enum Access {
    /** A read that the proxy can answer with a miss. */
    READ,
    /** A read that only a server can answer. */
    INSPECT,
    WRITE
}
