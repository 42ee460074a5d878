package dev.ringway.proxy.server;

import dev.ringway.net.transport.Address;
import dev.ringway.net.transport.Dialer;
import dev.ringway.net.transport.Loop;
import dev.ringway.proxy.notice.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One server of a pool. Thread-safe, but for its {@link Links}, which each loop has to itself. */
public final class Server {
    final Fleet fleet;
    final Health health;
    // How notices name it.
    final String subject;
    volatile String name = "";
    // Where the last probe found it. No link is opened before one has.
    volatile @Nullable Dialer dialer;
    volatile Identity identity = Identity.UNKNOWN;
    final Handoff handoff;
    final Handback handback;
    final RollbackWatch rollbacks = new RollbackWatch(this);

    private final Address address;
    private final Links[] links;

    Server(Fleet fleet, Address address) {
        this.fleet = fleet;
        this.address = address;
        subject = Entry.subjectOf(address.toString());
        health = new Health(this);
        handoff = new Handoff(this);
        handback = new Handback(this);
        links = fleet.surroundings().eachLoop().stream()
                .map(loop -> new Links(this, loop))
                .toArray(Links[]::new);
    }

    public String name() {
        return name;
    }

    public Address address() {
        return address;
    }

    public Health health() {
        return health;
    }

    public Handoff handoff() {
        return handoff;
    }

    /** Returns whether it was a replica of some other server when it was last probed. */
    public boolean isReplica() {
        return identity.replica();
    }

    /** Returns false if it is known to be too old for RESP3, or for the meta commands. */
    public boolean isModern() {
        return identity.modern();
    }

    /** Looks whether it has been promoted or demoted, which may take it back to older data without a restart. */
    public void checkRole() {
        rollbacks.look(false);
    }

    public Links links(Loop loop) {
        return links[loop.index()];
    }

    /** Sends a request of the proxy's own, from any thread. The server must have been reached. */
    CompletableFuture<byte[]> ask(byte[] request) {
        return CompletableFuture.completedFuture(links[0])
                .thenComposeAsync(first -> first.shared(false).ask(request), links[0].loop);
    }

    /** Returns the sum over all loops. */
    public Traffic traffic() {
        Traffic sum = new Traffic();
        for (Links each : links) {
            sum.addAll(each.traffic);
        }
        return sum;
    }

    /** Pings it on every shared connection, so that a failure is seen without traffic and none is closed as idle. */
    public void ping() {
        onEachLoop(Links::ping);
    }

    /** Ends the connections that clients have to themselves, and with them their watches and blocked commands. */
    public void closePrivateLinks(String why) {
        onEachLoop(each -> each.closePrivate(why));
    }

    /** Takes no more requests on today's connections. Completes when nothing sent on them can still take effect. */
    CompletableFuture<?> retireLinks() {
        List<CompletableFuture<?>> retired = new ArrayList<>();
        for (Links each : links) {
            retired.add(CompletableFuture.completedFuture(each).thenComposeAsync(Links::retire, each.loop));
        }
        return CompletableFuture.allOf(retired.toArray(CompletableFuture<?>[]::new));
    }

    void abortLinks() {
        onEachLoop(Links::abort);
    }

    private void onEachLoop(Consumer<Links> action) {
        for (Links each : links) {
            each.loop.execute(() -> action.accept(each));
        }
    }

    void close() {
        health.close();
        abortLinks();
    }

    /** Returns the pool, the name, and the address if that is another. */
    @Override
    public String toString() {
        return fleet.config().name() + ": " + name + (name.equals(address.toString()) ? "" : " at " + address);
    }
}
