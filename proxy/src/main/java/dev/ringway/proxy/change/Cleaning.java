package dev.ringway.proxy.change;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Handover;
import dev.ringway.net.wire.Bytes;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.proxy.route.Routes;
import dev.ringway.proxy.route.Routing;
import dev.ringway.proxy.server.Control;
import dev.ringway.proxy.server.Fleet;
import dev.ringway.proxy.server.OwnKeys;
import dev.ringway.proxy.server.Server;
import dev.ringway.proxy.server.Sweep;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The deletions that a cache's change of map needs: before a server gains keys, and after one has lost them. */
final class Cleaning {
    private static final Logger LOG = LoggerFactory.getLogger(Cleaning.class);
    private static final long BETWEEN_TRIES_MILLIS = 250;

    private final Routing routing;
    private final Fleet fleet;
    private final Consumer<String> obstacle;
    private final AtomicInteger sweeps = new AtomicInteger();

    Cleaning(Routing routing, Consumer<String> obstacle) {
        this.routing = routing;
        this.obstacle = obstacle;
        fleet = routing.fleet();
    }

    int sweeps() {
        return sweeps.get();
    }

    /** Completes when no server can serve what it held earlier of the keys that it is about to gain. */
    CompletableFuture<?> prepareGainers(Routes routes, Handover handover) {
        Set<String> known = new HashSet<>();
        handover.from().topology().nodes().forEach(node -> known.add(node.address()));
        return CompletableFuture.allOf(Moves.gainers(handover.from(), handover.to()).stream()
                .map(node -> {
                    CompletableFuture<Boolean> done = new CompletableFuture<>();
                    boolean joins = !known.contains(node.address()) && !handover.aborted();
                    fleet.surroundings().execute(() -> prepare(routes, routes.serverOf(node), joins, done));
                    return done;
                })
                .toArray(CompletableFuture<?>[]::new));
    }

    // A member that is down pays later, so that it cannot hold up the removal of another. A newcomer must be there.
    private void prepare(Routes routes, Server server, boolean joins, CompletableFuture<Boolean> done) {
        Predicate<byte[]> gained = key -> server.equals(routes.counterpart(routes.position(key, 0, key.length)));
        try {
            server.health().firstProbe().join();
            if (!server.health().isUp()) {
                throw new IOException(server.health().cause());
            }
            sweep(server, new Sweep(gained, 0, () -> routes.equals(routing.routes())));
            done.complete(true);
        } catch (IOException e) {
            if (!routes.equals(routing.routes())) {
                done.complete(false);
            } else if (joins) {
                obstacle.accept("cannot clean " + server.name() + " (" + e.getMessage() + ")");
                fleet.surroundings().later(BETWEEN_TRIES_MILLIS, () -> prepare(routes, server, true, done));
            } else {
                server.health().owe(gained);
                server.health().announce();
                done.complete(true);
            }
        }
    }

    /** For a map that came without its steps: keeps each server that gains keys out of service until it is clean. */
    void suspendGainers(ClusterMap before, Routes next) {
        Set<Node> gainers = new HashSet<>();
        for (Placement from : Moves.sides(before)) {
            Moves.sides(next.map()).forEach(to -> gainers.addAll(Moves.gainers(from, to)));
        }
        for (Node node : gainers) {
            next.serverOf(node).health().owe(key -> serves(next.map(), node, key) && !serves(before, node, key));
        }
    }

    private static boolean serves(ClusterMap map, Node node, byte[] key) {
        long position = map.placement().keyHash().hash(key);
        return map.servingAt(position).ownerAt(position).address().equals(node.address());
    }

    /** Starts to delete, gently, the keys that servers have given away. Keys that were never theirs stay. */
    void cleanSources(Routes before, Placement now) {
        for (Placement earlier : Moves.sides(before.map())) {
            for (Node node : Moves.gainers(now, earlier)) {
                Server server = before.serverOf(node);
                Predicate<byte[]> givenAway =
                        key -> earlier.owner(key).address().equals(node.address())
                                && !routing.routes().isInRangesOf(server.address(), key);
                fleet.surroundings().execute(() -> cleanSource(server, givenAway));
            }
        }
    }

    private void cleanSource(Server server, Predicate<byte[]> givenAway) {
        try {
            sweep(server, new Sweep(givenAway, fleet.config().changing().sweepRate(), () -> true));
        } catch (IOException e) {
            LOG.warn("{} keeps the keys that it gave away, which are never served: {}", server, e.getMessage());
        }
    }

    private void sweep(Server server, Sweep sweep) throws IOException {
        sweeps.incrementAndGet();
        try (Control control = Control.open(server)) {
            control.sweep(sweep);
            if (!routing.routes().servers().contains(server)) {
                control.call(fleet.dialect().delete(Bytes.of(OwnKeys.RUN)));
            }
        } finally {
            sweeps.decrementAndGet();
        }
    }
}
