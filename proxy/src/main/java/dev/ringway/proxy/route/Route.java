package dev.ringway.proxy.route;

import dev.ringway.proxy.server.Server;
import org.jspecify.annotations.Nullable;

/**
 * Where one key of one request goes.
 *
 * @param lent whether the server is only standing in, so that what it stores must be short-lived
 * @param fault why nothing may be sent, if so
 * @param counterpart where a write must also delete
 */
record Route(
        Server server,
        boolean lent,
        @Nullable String fault,
        @Nullable Server counterpart) {}
