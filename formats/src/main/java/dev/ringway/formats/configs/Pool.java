package dev.ringway.formats.configs;

import dev.ringway.formats.internal.NodeList;
import dev.ringway.placement.Scheme;

/** One group of servers in another system's file. It is read on demand, so that a fault in another does no harm. */
public interface Pool {
    String name();

    /** Returns whether it places keys by a hash. One that does not is chosen only by name, and then refused. */
    default boolean isHashed() {
        return true;
    }

    /**
     * Adds its servers to {@code nodes} and returns its profile. Every option that such a file can set is in the
     * scheme, if only as empty text. Throws an {@code InputException} for whatever would misplace keys.
     */
    Scheme read(NodeList nodes);
}
