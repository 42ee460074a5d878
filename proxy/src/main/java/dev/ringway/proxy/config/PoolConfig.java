package dev.ringway.proxy.config;

import dev.ringway.net.frontend.Limits;
import dev.ringway.net.transport.Address;
import dev.ringway.net.transport.Listener;
import dev.ringway.placement.Placement;
import io.netty.handler.ssl.SslContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pool's settings. Times are in milliseconds. Exactly one of {@code placement} and {@code map} is set.
 *
 * @param cache whether any key in its servers' ranges may be deleted, and reported missing unseen
 * @param map the home of the map that the pool follows
 */
public record PoolConfig(
        String name,
        boolean redis,
        boolean cache,
        @Nullable Placement placement,
        @Nullable String map,
        Listening listening,
        Connecting connecting,
        Failing failing,
        Changing changing,
        int missLease) {

    /** Returns whether a change that moves keys is refused, as they would be lost. memcached's may just miss. */
    public boolean keepsKeysInPlace() {
        return redis && !cache;
    }

    /** The side that clients see. {@code mode} holds a Unix socket's permission bits, or 0 to leave them. */
    public record Listening(
            Address address,
            int mode,
            Listener.Options options,
            Limits limits,
            List<String> passwords,
            @Nullable SslContext tls) {
        /** Leaves the passwords out. */
        @Override
        public String toString() {
            return address.toString();
        }
    }

    /** The side that servers see. An empty user or password is not sent. */
    public record Connecting(
            String user,
            String password,
            int database,
            int timeout,
            @Nullable SslContext tls) {
        /** Leaves the password out. */
        @Override
        public String toString() {
            return "database " + database;
        }
    }

    /** What happens when a server fails. */
    public record Failing(boolean ejects, int failureLimit, int retryTimeout, int standInSeconds) {}

    /**
     * How the map changes.
     *
     * @param step how long each step of a change to the config file lasts at least
     * @param sweepRate how many keys a second are looked at on a server that has given keys away
     */
    public record Changing(int step, int sweepRate, boolean servesUnregistered) {}
}
