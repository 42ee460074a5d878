package dev.ringway.proxy;

import dev.ringway.membership.home.Home;
import dev.ringway.net.frontend.Clients;
import dev.ringway.net.frontend.MemoryBudget;
import dev.ringway.net.transport.Listener;
import dev.ringway.placement.Placement;
import dev.ringway.proxy.change.Changes;
import dev.ringway.proxy.change.FileSteps;
import dev.ringway.proxy.change.HomeSteps;
import dev.ringway.proxy.config.PoolConfig;
import dev.ringway.proxy.memcached.MemcachedClient;
import dev.ringway.proxy.memcached.MemcachedDialect;
import dev.ringway.proxy.redis.RedisClient;
import dev.ringway.proxy.redis.RedisDialect;
import dev.ringway.proxy.route.Routing;
import dev.ringway.proxy.server.Fleet;
import dev.ringway.proxy.server.Recovery;
import dev.ringway.proxy.server.Server;
import dev.ringway.proxy.server.Surroundings;
import dev.ringway.proxy.stats.PoolView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One running pool: a listener, its clients, its servers, and the source of its map. */
final class Pool {
    private static final Logger LOG = LoggerFactory.getLogger(Pool.class);
    private static final long CHECK_MILLIS = 1000;
    private static final long ROLE_MILLIS = 100;

    private final Fleet fleet;
    private final Routing routing;
    private final Changes changes;
    private final Clients clients;
    private final @Nullable FileSteps fromFile;
    private final @Nullable HomeSteps fromHome;
    private @Nullable Listener listener;
    private volatile boolean closed;

    /** Reads the first map, and starts to check the servers. */
    Pool(
            PoolConfig config,
            Surroundings surroundings,
            MemoryBudget budget,
            Function<String, Home> homes,
            BooleanSupplier fileIsBehind) {
        fleet = new Fleet(surroundings, config.redis() ? new RedisDialect() : new MemcachedDialect(), config);
        routing = new Routing(fleet);
        changes = new Changes(routing);
        clients = new Clients(config.listening().limits(), budget);
        fromFile = config.placement() == null ? null : new FileSteps(changes, config.placement());
        fromHome = config.map() == null ? null : new HomeSteps(changes, homes.apply(config.map()));
        if (fromFile != null) {
            routing.setStanding(() -> fileIsBehind.getAsBoolean() ? Routing.Standing.UNSURE : Routing.Standing.GOOD);
        }
        fleet.board().start();
        every(CHECK_MILLIS, Server::ping);
        every(CHECK_MILLIS, Recovery::followName);
        every(config.cache() ? ROLE_MILLIS : CHECK_MILLIS, Server::checkRole);
    }

    PoolConfig config() {
        return fleet.config();
    }

    private List<Server> servers() {
        return routing.routes().servers();
    }

    private void every(long millis, Consumer<Server> check) {
        fleet.surroundings().later(millis, () -> {
            if (!closed) {
                servers().forEach(check);
                every(millis, check);
            }
        });
    }

    /** Completes when it knows which servers it may use. */
    CompletableFuture<?> probed() {
        return fleet.survey();
    }

    void listen() throws IOException {
        PoolConfig.Listening side = config().listening();
        listener = Listener.open(
                fleet.surroundings().loops(),
                side.address(),
                side.options(),
                clients.acceptor(
                        () -> config().listening().tls(),
                        (loop, channel) -> config().redis()
                                ? new RedisClient(loop, channel, clients, routing)
                                : new MemcachedClient(loop, channel, clients, routing)));
        if (side.mode() != 0) {
            Files.setAttribute(Path.of(side.address().host()), "unix:mode", side.mode());
        }
        LOG.info(
                "{}: listening on {} for {}{}; {}",
                config().name(),
                side.address(),
                config().redis() ? "Redis" : "memcached",
                config().cache() ? ", as a cache" : "",
                routing.routes().map().placement());
    }

    /** Returns why these settings cannot be taken while it runs. This may block. */
    Optional<String> objection(PoolConfig next) {
        if (!fixedSettings(next).equals(fixedSettings(config()))) {
            return Optional.of("listen, backlog, reuseport, tcpkeepalive, redis, redis_db, map and cache"
                    + " change only with a restart");
        }
        Placement target = next.placement();
        if (target == null) {
            return Optional.empty();
        }
        // Hints are filed under their server's name.
        boolean mayHaveHints = config().keepsKeysInPlace() && config().failing().ejects();
        return servers().stream()
                .filter(server -> mayHaveHints && !target.topology().contains(server.name()))
                .filter(server -> !server.health().isUp() || server.handoff().isEarly())
                .findFirst()
                .map(server -> server.name() + " must keep its name until it has had its keys back from its stand-ins")
                .or(() -> changes.objection(target));
    }

    private static List<Object> fixedSettings(PoolConfig config) {
        PoolConfig.Listening side = config.listening();
        return List.of(
                side.address(),
                side.mode(),
                side.options(),
                config.redis(),
                config.cache(),
                config.connecting().database(),
                Objects.toString(config.map(), ""));
    }

    void reconfigure(PoolConfig next) {
        fleet.setConfig(next);
        clients.setLimits(next.listening().limits());
        if (fromFile != null && next.placement() != null) {
            fromFile.moveTo(next.placement());
        }
    }

    /** Notes that the process has been paused, and has read its config file since. */
    void resume() {
        if (fromFile != null) {
            fromFile.resume();
        }
    }

    PoolView view() {
        return new PoolView(routing, clients.counts(), changes.sweeps(), fromHome == null || fromHome.isRegistered());
    }

    /** Returns why it cannot serve any key. */
    Optional<String> obstacle() {
        if (routing.standing() == Routing.Standing.LOST) {
            return Optional.of(config().name() + " cannot reach the home of its map");
        }
        return servers().stream().anyMatch(server -> server.health().isUp())
                ? Optional.empty()
                : Optional.of(config().name() + " has no server that is up");
    }

    /** Takes no more clients or requests. */
    void beginToStop() {
        if (listener != null) {
            listener.close();
        }
        clients.dismiss();
        servers().forEach(server -> server.closePrivateLinks("the proxy is stopping"));
    }

    /** Waits for the requests in flight, and then leaves the servers and the map's home. */
    void stop(Duration patience) {
        try {
            clients.awaitNone(patience);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        closed = true;
        servers().stream()
                .filter(server -> server.health().hasUnannouncedDebt())
                .forEach(server -> LOG.warn(
                        "{} may have missed writes; if it comes back while no proxy runs, flush it first", server));
        fleet.close();
        if (fromHome != null) {
            fromHome.close();
        }
    }
}
