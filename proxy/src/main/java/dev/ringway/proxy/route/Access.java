package dev.ringway.proxy.route;

/** What a request does with a key. */
public enum Access {
    /** A read that the proxy can answer with a miss. */
    READ,
    /** A read that only a server can answer. */
    INSPECT,
    /** A write that may build on the key's value. */
    WRITE,
    /** A write that replaces or deletes the whole key, and cannot fail once it runs. */
    REPLACE;

    boolean writes() {
        return this == WRITE || this == REPLACE;
    }
}
