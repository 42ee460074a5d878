package dev.ringway.proxy.config;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.ringway.formats.configs.NutcrackerPool;
import dev.ringway.net.frontend.Limits;
import dev.ringway.net.transport.Address;
import dev.ringway.net.transport.Listener;
import dev.ringway.net.transport.Tls;
import dev.ringway.placement.Placement;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one pool, and notes each setting that is treated otherwise than by twemproxy. */
final class PoolReader {
    private static final int CACHE_TIMEOUT = 2000;
    private static final int OTHER_TIMEOUT = 30_000;
    private static final int LONGEST_RETRY = 250;
    private static final int MOST_CONNECTIONS = 100_000;

    private final NutcrackerPool pool;
    private final Settings settings;
    private final List<String> notes = new ArrayList<>();
    private final boolean redis;
    private final @Nullable String map;
    private final @Nullable Placement placement;
    private boolean cache;

    PoolReader(NutcrackerPool pool, Path folder, @Nullable String givenMap) {
        this.pool = pool;
        pool.refuseUnknownSettings();
        settings = new Settings(pool.settings(), folder);
        redis = settings.flag("redis", false);
        map = givenMap == null && settings.has("map") ? settings.place("map") : givenMap;
        placement = map == null ? pool.placement() : null;
        cache = settings.flag("cache", false);
        for (String name : List.of("redis_auth", "redis_user")) {
            if (!redis && settings.has(name)) {
                throw settings.field(name).error("'" + name + "' needs redis: true");
            }
        }
    }

    boolean isCache() {
        return cache;
    }

    /** Returns the databases that its servers list names, each as an address and a number. */
    List<String> databases() {
        int database = settings.number("redis_db", 0, 0);
        return placement == null
                ? List.of()
                : placement.topology().nodes().stream()
                        .map(node -> node.address().replace("localhost:", "127.0.0.1:")
                                + (redis ? ", database " + database : ""))
                        .toList();
    }

    void stopBeingACache(String database) {
        cache = false;
        notes.add("it shares " + database + " with a pool without cache: true, so its own cache: true is not used."
                + " Give it " + (redis ? "another redis_db" : "other servers") + ", or set cache: true on both");
    }

    /** Call once, and before {@link #notes}. */
    PoolConfig read() {
        noteDifferences();
        return new PoolConfig(
                pool.name(),
                redis,
                cache,
                placement,
                map,
                listening(),
                connecting(),
                new PoolConfig.Failing(
                        ejects(),
                        settings.number("server_failure_limit", 2, 1),
                        Math.min(LONGEST_RETRY, settings.number("server_retry_timeout", LONGEST_RETRY, 1)),
                        settings.number("stand_in_ttl", 10, 1)),
                new PoolConfig.Changing(
                        settings.number("change_step", 1000, 0),
                        settings.number("sweep_rate", 50_000, 1),
                        settings.flag("serve_unregistered", true)),
                settings.number("miss_lease", 0, 0));
    }

    List<String> notes() {
        return notes.stream().map(note -> pool.name() + ": " + note).toList();
    }

    private void noteDifferences() {
        if (map != null && settings.has("servers")) {
            notes.add("the map places the keys; servers, hash, hash_tag and distribution are not used");
        } else if (settings.text("distribution").equals("random")) {
            notes.add("distribution: random is run as ketama, so that a key stays on one server");
        }
        if (settings.number("server_connections", 1, 1) > 1) {
            notes.add("server_connections is not used: one connection to each server keeps a client's order");
        }
        if (!settings.flag("preconnect", true)) {
            notes.add("preconnect is always on, as servers are checked at the start");
        }
        if (settings.number("server_retry_timeout", 1, 1) > LONGEST_RETRY) {
            notes.add("server_retry_timeout is cut to " + LONGEST_RETRY + " ms: probes cost clients nothing");
        }
        if (ejects()) {
            notes.add(
                    cache
                            ? "auto_eject_hosts moves only the failed server's keys, and deletes what it missed when it returns"
                            : "with auto_eject_hosts, the next server takes writes that replace or delete a whole key, and"
                                    + " hands them back. A write that builds on any other key, such as "
                                    + (redis ? "INCR or SET NX" : "incr or add")
                                    + ", gets an error until its server returns");
        }
        if (!settings.has("cache") && (ejects() || !redis)) {
            notes.add(
                    "cache is not set, so the proxy deletes only keys that clients replace or delete. With cache: true, "
                            + (ejects() ? "a stand-in would take any write, " : "")
                            + (redis ? "reads would miss while a server is down, the servers could change, " : "")
                            + "and any key that may be old would be deleted, other programs' keys too");
        }
        if (!cache && settings.has("stand_in_ttl")) {
            notes.add("stand_in_ttl is used only with cache: true; keys on a stand-in keep their own expiry");
        }
    }

    private boolean ejects() {
        return settings.flag("auto_eject_hosts", false);
    }

    private PoolConfig.Listening listening() {
        String[] words = settings.field("listen").text().trim().split(" +", 2);
        Address address;
        try {
            address = Address.parse(words[0]);
        } catch (IllegalArgumentException e) {
            throw settings.field("listen").error("listen: " + e.getMessage());
        }
        if (words.length > 1 && !(address.isUnix() && words[1].matches("0?[0-7]{3}"))) {
            throw settings.field("listen").error("only a socket's path may be followed by a mode, such as 0666");
        }
        String password = settings.text("redis_auth");
        List<String> inherited = password.isEmpty() ? List.of() : List.of(password);
        return new PoolConfig.Listening(
                address,
                words.length > 1 ? Integer.parseInt(words[1], 8) : 0,
                new Listener.Options(
                        settings.number("backlog", 512, 0),
                        settings.flag("reuseport", false),
                        settings.flag("tcpkeepalive", true)),
                new Limits(
                        connections(),
                        settings.mebibytes("max_request_mb", Limits.DEFAULT.requestBytes()),
                        settings.mebibytes("max_unread_mb", Limits.DEFAULT.unreadBytes())),
                settings.has("client_auth") ? settings.passwords("client_auth") : inherited,
                settings.tls("listen_tls", Tls::forServer));
    }

    // A quarter of the descriptors stay free for connections to servers.
    private int connections() {
        long descriptors = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getMaxFileDescriptorCount()
                : Integer.MAX_VALUE;
        int asked = settings.number("client_connections", 0, 0);
        int limit = (int) Math.min(asked == 0 ? MOST_CONNECTIONS : asked, descriptors - descriptors / 4);
        if (settings.has("client_connections")) {
            notes.add("client_connections is enforced, at " + limit);
        }
        return limit;
    }

    private PoolConfig.Connecting connecting() {
        int timeout = settings.number("timeout", 0, 0);
        if (timeout == 0) {
            timeout = cache ? CACHE_TIMEOUT : OTHER_TIMEOUT;
            notes.add("timeout is not set, so it is " + timeout + " ms; twemproxy would wait for ever");
        }
        return new PoolConfig.Connecting(
                settings.text("redis_user"),
                settings.text("redis_auth"),
                settings.number("redis_db", 0, 0),
                timeout,
                settings.tls("server_tls", Tls::forClient));
    }
}
