package dev.ringway.proxy.route;

import dev.ringway.net.frontend.Frontend;
import dev.ringway.proxy.config.PoolConfig;
import dev.ringway.proxy.server.Dialect;
import dev.ringway.proxy.server.Health;
import dev.ringway.proxy.server.Link;
import dev.ringway.proxy.server.Server;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One client's way to the servers, on its loop. A request for one key that is at home on a healthy server goes by
 * {@link #direct} and a {@link Forward}; any other becomes a {@link Plan}.
 *
 * <p>Where a method says that the client must wait, it has been held, and its request will come again.
 */
public final class Dispatcher {
    static final long BRIEF_MILLIS = 10;
    static final String LOST = "this proxy cannot reach the map's home, and may have an old map";

    private static final String LATE = "this proxy has been paused, and is catching up with a change of the servers";

    final Frontend client;
    final Routing routing;
    final Detours detours = new Detours(this);
    final HeldReplies held;
    private Routes routes;
    private boolean resp3;
    private boolean lost;
    private int checkedRun;
    private long position;

    public Dispatcher(Frontend client, Routing routing) {
        this.client = client;
        this.routing = routing;
        routes = routing.routes();
        held = new HeldReplies(client);
    }

    /** Returns the size of the replies that wait for those of other servers. */
    public long keptBytes() {
        return held.bytes();
    }

    /** Lets go of them, as the client has gone. */
    public void close() {
        held.drop();
    }

    /** Begins a request. Returns false if the client must wait. */
    public boolean begin(boolean resp3) {
        this.resp3 = resp3;
        Routes newest = routing.routes();
        if (!newest.equals(routes)) {
            // On another server, this request could overtake the client's earlier ones.
            if (!client.awaitIdle()) {
                return false;
            }
            routes = newest;
        }
        if (checkedRun != client.run()) {
            Routing.Standing standing = routing.standing();
            if (standing == Routing.Standing.UNSURE) {
                holdBriefly();
                return false;
            }
            lost = standing == Routing.Standing.LOST;
            checkedRun = client.run();
        }
        return true;
    }

    void holdBriefly() {
        client.hold();
        client.loop().schedule(BRIEF_MILLIS, client::release);
    }

    boolean isLost() {
        return lost;
    }

    public Routes routes() {
        return routes;
    }

    public PoolConfig config() {
        return routing.fleet.config();
    }

    Dialect dialect() {
        return routing.fleet.dialect();
    }

    Link link(Server server) {
        return server.links(client.loop()).shared(resp3);
    }

    /** Returns the key's server if there is nothing to do but send the request there. */
    public @Nullable Server direct(byte[] bytes, int from, int to, boolean writes) {
        position = routes.position(bytes, from, to);
        Server owner = routes.owner(position);
        if (lost
                || !owner.health().isUp()
                || owner.links(client.loop()).congestion() != null
                || (writes ? routes.counterpart(position) != null : routing.isLateFor(routes, position))
                || (owner.handoff().isEarly() && !detours.isSafeEarly(owner, position, bytes, from, to, writes))) {
            return null;
        }
        if (writes) {
            routing.leftovers.written(routes, bytes, from, to, owner);
        }
        routing.hotKeys.see(bytes, from, to);
        return owner;
    }

    /** Sends a read to the server that {@link #direct} has just given. Identical reads may share it. */
    public Forward read(Server server, byte[] frame, int from, int to, byte @Nullable [] miss) {
        Link link = link(server);
        Forward forward = new Forward(this, server, to - from, null, miss);
        link.sendRead(forward, position, frame, from, to);
        return forward;
    }

    /** Like {@link #read}, for a read that no other may share. */
    public Forward readAlone(Server server, byte[] frame, int from, int to, byte @Nullable [] miss) {
        Link link = link(server);
        Forward forward = new Forward(this, server, to - from, null, miss);
        link.send(forward, frame, from, to);
        return forward;
    }

    /** Like {@link #read}, but a miss waits if another client is about to store the key. */
    public void readWithLease(Server server, byte[] frame, byte[] key, byte[] miss) {
        link(server).sendRead(new LeasedRead(this, server, frame, key, miss), position, frame, 0, frame.length);
    }

    /** Sends a write to the server that {@link #direct} has just given. Its key lies in the frame. */
    public Forward write(Server server, byte[] frame, int from, int to, int keyFrom, int keyTo) {
        Link link = link(server);
        boolean needed = config().cache() || config().missLease() > 0;
        byte[] key = needed ? Arrays.copyOfRange(frame, keyFrom, keyTo) : Forward.NOTHING;
        Forward forward = new Forward(this, server, to - from, key, null);
        link.send(forward, frame, from, to);
        return forward;
    }

    /** Returns where a key that is not {@link #direct} goes, or null if the client must wait. */
    @Nullable
    Route route(byte[] key, Access access) {
        position = routes.position(key, 0, key.length);
        Server owner = routes.owner(position);
        if (lost || (access != Access.REPLACE && routing.isLateFor(routes, position))) {
            return Route.nowhere(owner, lost ? LOST : LATE, Route.Kind.PLAIN);
        }
        Health.Verdict verdict = owner.health().admit(access.writes() ? key : null);
        if (mustAwait(verdict.gate())) {
            return null;
        }
        Route route = switch (verdict.state()) {
            case UP ->
                owner.handoff().isEarly()
                        ? detours.early(owner, position, key, access)
                        : Route.to(owner, Route.Kind.PLAIN);
            case DOWN -> Route.nowhere(owner, owner.health().cause(), Route.Kind.PLAIN);
            case EJECTED -> detours.around(owner, position, key, access);
        };
        if (route == null
                || (route.fault() == null
                        && mustAwait(route.server().links(client.loop()).congestion()))) {
            return null;
        }
        routing.hotKeys.see(key, 0, key.length);
        if (!access.writes()) {
            return route;
        }
        routing.leftovers.written(routes, key, 0, key.length, owner);
        return route.alsoDeletingAt(routes.counterpart(position));
    }

    /** Holds the client until the future completes, and returns whether there was anything to wait for. */
    boolean mustAwait(@Nullable CompletableFuture<?> future) {
        if (future == null || future.isDone()) {
            return false;
        }
        client.hold();
        after(future, client::release);
        return true;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // These futures never fail.
    void after(CompletableFuture<?> future, Runnable action) {
        future.thenRun(() -> client.loop().execute(action));
    }

    /** Returns whether any read may be answered with a miss that no server gave. */
    boolean mayMiss() {
        return config().cache() || !config().redis();
    }

    /** Returns the reply for a request that a server did not answer: the miss if it may have one, or else an error. */
    byte[] failure(String cause, byte @Nullable [] miss, boolean missing) {
        routing.failures.increment();
        return miss != null && (missing || mayMiss()) ? miss : dialect().error(cause);
    }

    static String unknownOutcome(String cause) {
        return cause + "; the write may or may not have taken effect";
    }
}
