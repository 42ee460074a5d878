package dev.ringway.proxy.route;

import dev.ringway.proxy.server.Server;
import org.jspecify.annotations.Nullable;

/**
 * Where one key of one request goes.
 *
 * @param owner the key's own server, which is another if a stand-in serves it
 * @param fault why nothing may be sent, if so
 * @param counterpart where a write must also delete
 */
record Route(
        Server server,
        Server owner,
        Kind kind,
        @Nullable String fault,
        @Nullable Server counterpart) {
    enum Kind {
        PLAIN,
        /** To a cache's stand-in, where what it stores must be short-lived. */
        LENT,
        /** To any other pool's stand-in, which keeps a hint. */
        HINTED,
        /** To an owner that may yet be handed a hint for the key, so a write must be recorded. */
        EARLY,
        /** Nowhere, and a read misses in any pool. */
        MISSING
    }

    static Route to(Server owner, Kind kind) {
        return new Route(owner, owner, kind, null, null);
    }

    static Route around(Server owner, Server standIn, Kind kind) {
        return new Route(standIn, owner, kind, null, null);
    }

    static Route nowhere(Server owner, String fault, Kind kind) {
        return new Route(owner, owner, kind, fault, null);
    }

    Route alsoDeletingAt(@Nullable Server other) {
        return other == null || other.equals(server) ? this : new Route(server, owner, kind, fault, other);
    }
}
