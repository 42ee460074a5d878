package dev.ringway.proxy.server;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** How to tell, in one protocol, that a server has gone back to older data. */
public interface Rollbacks {
    /** Returns the request for a server's role, which can change while its connections stay open. */
    byte[] askRole();

    /** Returns the identity as the reply to {@link #askRole} has it. */
    Identity withRole(Identity known, byte[] reply);

    /** Returns the request that stores an identity beside the data, so that a snapshot brings the old one back. */
    byte[] store(Identity identity, boolean replace);

    @Nullable
    Identity stored(Control control) throws IOException;
}
