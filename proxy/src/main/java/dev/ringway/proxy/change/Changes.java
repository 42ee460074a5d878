package dev.ringway.proxy.change;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Handover;
import dev.ringway.formats.InputException;
import dev.ringway.net.transport.Loop;
import dev.ringway.placement.Placement;
import dev.ringway.proxy.route.Routes;
import dev.ringway.proxy.route.Routing;
import dev.ringway.proxy.server.Fleet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Acts on each new map of one pool, wherever it comes from. Thread-safe.
 *
 * <p>A map is <em>held</em> once new requests use it, no request under an older one is in flight, and, in the step
 * that prepares, a cache's servers that are to gain keys are clean. Only then may anyone take the next step.
 */
@SuppressWarnings("FutureReturnValueIgnored") // These futures never fail.
public final class Changes {
    private static final Logger LOG = LoggerFactory.getLogger(Changes.class);
    private static final long BETWEEN_LOOKS_MILLIS = 2;

    private final Routing routing;
    private final Fleet fleet;
    private final Cleaning cleaning;
    private CompletableFuture<?> drained = CompletableFuture.completedFuture(true);
    private Consumer<String> obstacles = obstacle -> {};
    private String obstacle = "";

    public Changes(Routing routing) {
        this.routing = routing;
        fleet = routing.fleet();
        cleaning = new Cleaning(routing, this::report);
    }

    Routing routing() {
        return routing;
    }

    /** Returns how many servers are being cleaned for a change. */
    public int sweeps() {
        return cleaning.sweeps();
    }

    /** Passes on what holds a change up, and an empty text when nothing does any more. */
    synchronized void onObstacle(Consumer<String> listener) {
        obstacles = listener;
        listener.accept(obstacle);
    }

    synchronized void report(String now) {
        if (!now.equals(obstacle)) {
            obstacle = now;
            obstacles.accept(now);
            if (!now.isEmpty()) {
                LOG.warn("{}: the change cannot go on: {}", fleet.config().name(), now);
            }
        }
    }

    /** Takes the first map. */
    synchronized void start(ClusterMap given, Runnable held) {
        ClusterMap map = fleet.config().keepsKeysInPlace() ? settled(given) : given;
        if (fleet.config().keepsKeysInPlace()) {
            refuseStrandedKeys(given, map.placement());
        }
        Routes routes = new Routes(map, fleet);
        // A change that was made while no proxy ran has had no steps, so nobody has cleaned for it.
        if (map.latestEvent().map(event -> event.epoch() == map.epoch()).orElse(true)) {
            map.previous()
                    .ifPresent(previous -> cleaning.suspendGainers(ClusterMap.first(map.cluster(), previous), routes));
        }
        routing.setRoutes(routes);
        fleet.start();
        prepare(routes, held);
    }

    // A veto lasts only while its proxy runs, so the map may have changed without one.
    private void refuseStrandedKeys(ClusterMap map, Placement now) {
        map.handover()
                .map(Handover::from)
                .or(map::previous)
                .flatMap(before -> Stranding.strandedOn(fleet, before, now))
                .ifPresent(node -> {
                    throw new InputException(
                            fleet.config().name(),
                            "the map's last change has stranded keys on " + node
                                    + "; undo the change, move the keys, or set cache: true if they may be lost");
                });
    }

    /** Returns why the pool would refuse to go to a placement. This may block. */
    public Optional<String> objection(Placement target) {
        Placement now = routing.routes().map().placement();
        return fleet.config().keepsKeysInPlace()
                ? Stranding.objection(fleet, now, target)
                : routing.leftovers().lost().stream()
                        .flatMap(earlier -> Moves.regainer(earlier, now, target).stream())
                        .findFirst()
                        .map(node ->
                                node + " would take back keys of which it has old values, too many to list. If none"
                                        + " of its items is needed, restart that memcached and then the proxy");
    }

    /**
     * Takes a newer map.
     *
     * @param inStep whether it is a step of a handover, and no other proxy can be more than one step from this one
     */
    synchronized void apply(ClusterMap given, boolean inStep, Runnable held) {
        boolean cache = fleet.config().cache();
        ClusterMap map = fleet.config().keepsKeysInPlace() ? settled(given) : given;
        Routes before = routing.routes();
        Optional<String> objection = before.map().handover().isPresent() ? Optional.empty() : objection(target(map));
        report(objection.orElse(""));
        if (objection.isPresent()) {
            return;
        }
        Routes next = new Routes(map, fleet);
        if (cache && !inStep) {
            cleaning.suspendGainers(before.map(), next);
        }
        fleet.guardHints(before.servers(), next.servers());
        routing.leftovers().giveBack(next);
        if (!cache && !fleet.config().redis()) {
            Moves.sides(before.map()).forEach(routing.leftovers()::leave);
        }
        routing.setRoutes(next);
        fleet.start();
        before.servers().forEach(server -> server.closePrivateLinks("the pool's servers have changed"));
        boolean ends =
                !inStep || before.map().handover().filter(Handover::isLastStep).isPresent();
        drained = CompletableFuture.allOf(drained, drain(before));
        drained.thenRunAsync(
                () -> {
                    if (cache && ends) {
                        cleaning.cleanSources(before, map.placement());
                    }
                    fleet.guardHints(next.servers(), next.servers());
                    routing.leftovers().giveBack(routing.routes()); // With what was written meanwhile.
                    dropOtherServers(next);
                    prepare(next, held);
                },
                fleet.surroundings());
    }

    private static Placement target(ClusterMap map) {
        return map.handover().map(Handover::to).orElse(map.placement());
    }

    // Where no key may move, a change needs no steps.
    private static ClusterMap settled(ClusterMap map) {
        return new ClusterMap(map.cluster(), map.epoch(), target(map), Optional.empty(), Optional.empty(), List.of());
    }

    private synchronized void dropOtherServers(Routes routes) {
        if (routes.equals(routing.routes())) {
            fleet.keepOnly(routes.servers());
        }
    }

    private void prepare(Routes routes, Runnable held) {
        routes.map()
                .handover()
                .filter(open ->
                        open.step() == Handover.Step.PREPARE && fleet.config().cache())
                .<CompletableFuture<?>>map(open -> cleaning.prepareGainers(routes, open))
                .orElse(CompletableFuture.completedFuture(true))
                .thenRun(() -> {
                    if (routes.equals(routing.routes())) {
                        report("");
                        held.run();
                    }
                });
    }

    private CompletableFuture<?> drain(Routes routes) {
        return CompletableFuture.allOf(fleet.surroundings().eachLoop().stream()
                .map(loop -> {
                    CompletableFuture<Boolean> empty = new CompletableFuture<>();
                    loop.execute(() -> look(routes, loop, empty));
                    return empty;
                })
                .toArray(CompletableFuture<?>[]::new));
    }

    private static void look(Routes routes, Loop loop, CompletableFuture<Boolean> empty) {
        if (routes.isDrained(loop)) {
            empty.complete(true);
        } else {
            loop.schedule(BETWEEN_LOOKS_MILLIS, () -> look(routes, loop, empty));
        }
    }
}
