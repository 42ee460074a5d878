package dev.ringway.router;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Registration;
import dev.ringway.membership.Follower;
import dev.ringway.membership.MapFeed;
import dev.ringway.membership.Suspects;
import dev.ringway.membership.ThisProcess;
import dev.ringway.membership.home.Home;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks keys up on the live map. Thread-safe, so share one. A lookup takes no lock, answers from one epoch, and never
 * waits for the home: while that is down, the last map stays in use. No change waits for a router; see {@link Worker}.
 */
public final class Router implements MapFeed, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Router.class);

    private final List<Consumer<ClusterMap>> listeners = new CopyOnWriteArrayList<>();
    private final Object changed = new Object();
    private final Follower follower;

    private volatile View view;

    /**
     * @param uniform the one placement that serves all keys, except in a handover by portions
     * @param routes one for each of its nodes, so that a lookup allocates nothing
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record View(ClusterMap map, @Nullable Placement uniform, Route[] routes) {
        static View of(ClusterMap map) {
            Placement all = map.servingAt(0);
            boolean mixed = map.handover().filter(open -> open.portions() > 1).isPresent();
            return new View(
                    map,
                    mixed ? null : all,
                    all.topology().nodes().stream()
                            .map(node -> new Route(node, map.epoch()))
                            .toArray(Route[]::new));
        }
    }

    /** Where to send a request, and the epoch to send with it. */
    public record Route(Node owner, long epoch) {}

    /**
     * Figures for metrics.
     *
     * @param changes how many newer maps were taken since the start
     * @param refusals how many maps were refused since the start
     */
    public record Stats(long epoch, int nodes, boolean changing, long changes, long refusals) {}

    @SuppressWarnings("NullAway.Init") // The follower hands over the first map before it returns.
    private Router(Home home, String name) {
        follower = Follower.start(home, Registration.observer(name), this::take);
    }

    /**
     * Starts following the map in a home, which the caller closes after the router.
     *
     * @throws RuntimeException a {@code HomeException} or an {@code InputException}, if there is no good map to start on
     */
    public static Router follow(Home home) {
        return follow(home, ThisProcess.uniqueName());
    }

    /** The same, under a name for {@code ringway cluster status} that no other process has. */
    public static Router follow(Home home, String name) {
        return new Router(home, name);
    }

    private void take(ClusterMap next, Runnable held) {
        View built = View.of(next);
        synchronized (changed) {
            view = built;
            changed.notifyAll();
        }
        held.run();
        for (Consumer<ClusterMap> listener : listeners) {
            try {
                listener.accept(next);
            } catch (Throwable e) {
                LOG.error("A listener failed on epoch {}", next.epoch(), e);
            }
        }
    }

    public Node owner(String key) {
        Placement all = view.uniform;
        return all != null ? all.owner(key) : route(key).owner();
    }

    public Node owner(byte[] key) {
        Placement all = view.uniform;
        return all != null ? all.owner(key) : route(key).owner();
    }

    /** Returns the owner of the number's decimal text. */
    public Node owner(long key) {
        Placement all = view.uniform;
        return all != null ? all.owner(key) : route(Long.toString(key)).owner();
    }

    /** Returns the owner, with the epoch in which it is the owner. */
    public Route route(String key) {
        View now = view;
        Placement all = now.uniform;
        return all != null
                ? now.routes[all.ownerIndexAt(all.keyHash().hash(key))]
                : Located.of(now.map, key).route();
    }

    public Route route(byte[] key) {
        View now = view;
        Placement all = now.uniform;
        return all != null
                ? now.routes[all.ownerIndexAt(all.keyHash().hash(key))]
                : Located.of(now.map, key).route();
    }

    /** Returns that many distinct nodes, owner first, or throws a {@code PlacementException} if there are too few. */
    public List<Node> replicas(String key, int count) {
        return Located.of(view.map, key).replicas(count);
    }

    public List<Node> replicas(byte[] key, int count) {
        return Located.of(view.map, key).replicas(count);
    }

    /** Returns those of the replicas that are not suspected, in order. No other node stands in, so there may be none. */
    public List<Node> liveReplicas(String key, int count, Suspects suspects) {
        return live(replicas(key, count), suspects);
    }

    public List<Node> liveReplicas(byte[] key, int count, Suspects suspects) {
        return live(replicas(key, count), suspects);
    }

    private static List<Node> live(List<Node> nodes, Suspects suspects) {
        return nodes.stream().filter(node -> !suspects.isSuspect(node.name())).toList();
    }

    /** Returns the node that the key left in the latest change, if it left one. */
    public Optional<Node> previousOwner(String key) {
        return Located.of(view.map, key).previousOwner();
    }

    public Optional<Node> previousOwner(byte[] key) {
        return Located.of(view.map, key).previousOwner();
    }

    /**
     * Says what the node called {@code self} should do with a request that was routed in {@code callerEpoch}. Two nodes
     * can both be told to serve a key while one of them lags; {@link Worker#admit} rules that out.
     */
    public Verdict check(String self, String key, long callerEpoch) {
        return Located.of(view.map, key).verdict(self, callerEpoch);
    }

    public Verdict check(String self, byte[] key, long callerEpoch) {
        return Located.of(view.map, key).verdict(self, callerEpoch);
    }

    @Override
    public ClusterMap map() {
        return view.map;
    }

    public long epoch() {
        return view.map.epoch();
    }

    /** Waits until lookups are of that epoch or a later one, and returns false if the time ran out first. */
    public boolean awaitEpoch(long epoch, Duration patience) throws InterruptedException {
        long started = System.nanoTime();
        synchronized (changed) {
            while (view.map.epoch() < epoch) {
                long left = patience.toNanos() - (System.nanoTime() - started);
                if (left <= 0) {
                    return false;
                }
                TimeUnit.NANOSECONDS.timedWait(changed, left);
            }
        }
        return true;
    }

    /**
     * Calls the listener with each later map, once lookups use it. The map after that waits for it, so be brief. Whatever
     * it throws is logged, and harms neither the router nor other listeners.
     */
    public void onChange(Consumer<ClusterMap> listener) {
        listeners.add(listener);
    }

    public Stats stats() {
        ClusterMap now = view.map;
        return new Stats(
                now.epoch(),
                now.placement().topology().size(),
                now.handover().isPresent(),
                follower.changes(),
                follower.refusals());
    }

    @Override
    public boolean offer(byte[] stored, String source) {
        return follower.offer(stored, source);
    }

    /** Stops following. Lookups go on from the last map. */
    @Override
    public void close() {
        follower.close();
    }
}
