package dev.ringway.proxy.route;

import dev.ringway.proxy.server.Fleet;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the clients of one pool have in common: its routes of the moment, its leases and its counts. Thread-safe. */
public final class Routing {
    /** Whether the routes can be trusted. */
    public enum Standing {
        GOOD,
        /** A change or a notice may have gone past this proxy, and it expects to know shortly. */
        UNSURE,
        /** A change may have gone past it, and it cannot find out. */
        LOST
    }

    final Fleet fleet;
    final MissLeases leases = new MissLeases();
    final HotKeys hotKeys = new HotKeys();
    final Leftovers leftovers = new Leftovers();
    final LongAdder failures = new LongAdder();
    final LongAdder fragments = new LongAdder();
    private volatile @Nullable Routes routes;
    private volatile Supplier<Standing> standing = () -> Standing.GOOD;

    private volatile boolean late;

    public Routing(Fleet fleet) {
        this.fleet = fleet;
    }

    public Fleet fleet() {
        return fleet;
    }

    public Routes routes() {
        return Objects.requireNonNull(routes);
    }

    public void setRoutes(Routes next) {
        routes = next;
        fleet.board().setChanging(next.map().handover().isPresent());
        fleet.setRanges((server, key) -> routes().isInRangesOf(server.address(), key));
    }

    public Standing standing() {
        return fleet.board().isCurrent() ? standing.get() : Standing.UNSURE;
    }

    public void setStanding(Supplier<Standing> standing) {
        this.standing = standing;
    }

    /** Says whether other proxies may be more than a step ahead, so that no server can be trusted with a moving key. */
    public void setLate(boolean late) {
        this.late = late;
    }

    boolean isLateFor(Routes routes, long position) {
        return late && routes.counterpart(position) != null;
    }

    public Leftovers leftovers() {
        return leftovers;
    }

    public HotKeys hotKeys() {
        return hotKeys;
    }

    /** Returns how many requests got an error or a miss because a server failed. */
    public long failures() {
        return failures.sum();
    }

    /** Returns how many parts the requests that were split had. */
    public long fragments() {
        return fragments.sum();
    }
}
