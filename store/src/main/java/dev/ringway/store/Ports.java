package dev.ringway.store;

import dev.ringway.formats.InputException;
import dev.ringway.net.frontend.Service;
import dev.ringway.net.http.Site;
import dev.ringway.net.transport.Address;
import dev.ringway.net.transport.Listener;
import dev.ringway.net.transport.Loop;
import dev.ringway.net.transport.Loops;
import dev.ringway.store.folder.NodeFailure;
import dev.ringway.store.frontend.Backend;
import dev.ringway.store.frontend.StoreFrontend;
import dev.ringway.store.monitor.NodeSites;
import dev.ringway.store.peer.Mesh;
import io.netty.channel.Channel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Opens a node's port for clients, peers and browsers, and any port for monitors. */
final class Ports {
    private Ports() {}

    static void requireGuardedOrLocal(NodeSettings settings, Address address) {
        try {
            if ((settings.passwords().isEmpty() || settings.secrets().isEmpty())
                    && !Stream.of(InetAddress.getAllByName(address.host())).allMatch(InetAddress::isLoopbackAddress)) {
                throw new InputException(
                        settings.name(),
                        "other machines could reach " + address
                                + ", so its settings need both a password and a secret");
            }
        } catch (UnknownHostException e) {
            throw new NodeFailure("cannot listen on " + address + ": the host is unknown", e);
        }
    }

    /** Returns the node's own listener. The monitors' ends with the loops, so that it can report the node's stopping. */
    static Listener open(
            NodeSettings settings, Loops loops, Address address, Mesh mesh, Backend backend, NodeSites sites) {
        Service service = StoreFrontend.service(settings.passwords());
        BiConsumer<Loop, Channel> admit = backend.clients()
                .acceptor(() -> null, (on, channel) -> new StoreFrontend(on, channel, backend, service));
        Site whole = sites.whole(settings.passwords(), address.host());
        try {
            if (settings.monitor().isPresent()) {
                Site open = sites.forMonitors();
                Listener.open(
                        loops,
                        settings.monitor().get(),
                        Listener.Options.DEFAULT,
                        (on, channel) -> open.accept(channel));
            }
            return Listener.open(loops, address, Listener.Options.DEFAULT, (on, channel) -> {
                settings.tls()
                        .ifPresent(tls ->
                                channel.pipeline().addLast(tls.accepting().newHandler(channel.alloc())));
                channel.pipeline().addLast(new Doorway(on, mesh::accept, client -> admit.accept(on, client), whole));
            });
        } catch (IOException e) {
            throw new NodeFailure(String.valueOf(e.getMessage()), e);
        }
    }
}
