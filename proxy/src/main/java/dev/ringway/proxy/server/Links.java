package dev.ringway.proxy.server;

import dev.ringway.net.transport.Dialer;
import dev.ringway.net.transport.Loop;
import io.netty.channel.ChannelException;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One loop's connections to one server. Its clients share one for RESP2 or memcached, and one for RESP3. A client that
 * watches keys or blocks borrows a private one.
 */
public final class Links {
    private static final int MOST_SPARE = 32;

    final Server server;
    final Loop loop;
    final Traffic traffic = new Traffic();

    private final Set<Link> open = new HashSet<>();
    private final ArrayDeque<Link> spare = new ArrayDeque<>();
    private @Nullable Link plain;
    private @Nullable Link modern;
    private @Nullable CompletableFuture<Boolean> congestion;

    Links(Server server, Loop loop) {
        this.server = server;
        this.loop = loop;
    }

    public Link shared(boolean resp3) {
        Link link = resp3 ? modern : plain;
        if (link == null || !link.isUsable()) {
            link = connect(resp3, true);
            if (resp3) {
                modern = link;
            } else {
                plain = link;
            }
        }
        return link;
    }

    /** Returns a private link, or null if the process has no file descriptor left for one. */
    public @Nullable Link borrow(boolean resp3) {
        spare.removeIf(link -> !link.isUsable());
        for (Link link : spare) {
            if (link.isResp3() == resp3) {
                spare.remove(link);
                return link;
            }
        }
        try {
            return connect(resp3, false);
        } catch (ChannelException e) {
            return null;
        }
    }

    void giveBack(Link link) {
        if (link.isUsable() && spare.size() < MOST_SPARE) {
            spare.addFirst(link);
        } else {
            link.closeWhenDone();
        }
    }

    private Link connect(boolean resp3, boolean shared) {
        Dialer dialer = Objects.requireNonNull(server.dialer);
        Link link = new Link(this, dialer, resp3, shared);
        open.add(link);
        traffic.add(Traffic.Count.CONNECTIONS, 1);
        return link;
    }

    void closed(Link link) {
        open.remove(link);
        traffic.add(Traffic.Count.CONNECTIONS, -1);
        setCongested(false);
    }

    /** Returns what to wait for while the server takes requests more slowly than they come. */
    public @Nullable CompletableFuture<?> congestion() {
        return congestion;
    }

    void setCongested(boolean congested) {
        if (congested && congestion == null) {
            congestion = new CompletableFuture<>();
        } else if (!congested && congestion != null) {
            CompletableFuture<Boolean> over = congestion;
            congestion = null;
            over.complete(true);
        }
    }

    void ping() {
        if (server.health.isUp()) {
            shared(false); // Ahead of need, as private links may use up the server's connections.
            open.stream().filter(Link::isShared).forEach(Link::ping);
        }
    }

    void closePrivate(String why) {
        List.copyOf(open).stream().filter(link -> !link.isShared()).forEach(link -> link.interrupt(why));
    }

    CompletableFuture<?> retire() {
        closePrivate(server.health.cause());
        List.copyOf(open).forEach(Link::closeWhenDone);
        return CompletableFuture.allOf(open.stream().map(link -> link.closed).toArray(CompletableFuture<?>[]::new));
    }

    void abort() {
        List.copyOf(open).forEach(Link::abort);
    }
}
