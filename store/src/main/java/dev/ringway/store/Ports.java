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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** A node's listeners: one for clients, peers and browsers, one for cluster clients, and perhaps one for monitors. */
final class Ports {
    private static final int CLUSTER_PORT_OFFSET = 10_000;
    private static final int HIGHEST_PORT = 65_535;

    private final NodeSettings settings;
    private final Loops loops;
    private final Backend backend;
    private final Service service;
    private final List<Listener> listeners = new ArrayList<>();

    Ports(NodeSettings settings, Loops loops, Backend backend) {
        this.settings = settings;
        this.loops = loops;
        this.backend = backend;
        service = StoreFrontend.service(settings.passwords());
    }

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

    /** Listens for all but cluster clients. */
    void open(Address local, Mesh mesh, NodeSites sites) {
        Site whole = sites.whole(settings.passwords(), local.host());
        BiConsumer<Loop, Channel> admit = admitter(false);
        try {
            if (settings.monitor().isPresent()) {
                // It ends with the loops, so that it can report the node's stopping.
                Site open = sites.forMonitors();
                Listener.open(
                        loops,
                        settings.monitor().get(),
                        Listener.Options.DEFAULT,
                        (on, channel) -> open.accept(channel));
            }
            listen(
                    local,
                    (on, channel) -> channel.pipeline()
                            .addLast(new Doorway(on, mesh::accept, client -> admit.accept(on, client), whole)));
        } catch (IOException e) {
            throw new NodeFailure(String.valueOf(e.getMessage()), e);
        }
    }

    /** Listens for cluster clients, and returns where they reach it. Others reach {@code local} as {@code mapped}. */
    Address openForClusterClients(Address local, Address mapped) {
        Optional<Integer> chosen = settings.clusterPort();
        // Behind a translated port, no other port can be assumed to get through.
        if (chosen.equals(Optional.of(mapped.port())) || (chosen.isEmpty() && local.port() != mapped.port())) {
            return mapped;
        }
        if (chosen.isEmpty()
                && settings.tls().isEmpty()
                && local.equals(mapped)
                && local.host().startsWith("127.0.")) {
            // Another loopback address spares a local store further ports. A certificate would not name it.
            Address alias = new Address(local.host().replaceFirst("^127\\.0\\.", "127.1."), local.port());
            try {
                listen(alias, admitter(true));
                return alias;
            } catch (IOException e) {
                // macOS has only one loopback address.
            }
        }
        int above = local.port() + CLUSTER_PORT_OFFSET;
        int port = chosen.orElse(above <= HIGHEST_PORT ? above : local.port() - CLUSTER_PORT_OFFSET);
        try {
            listen(new Address(local.host(), port), admitter(true));
        } catch (IOException e) {
            throw new NodeFailure(
                    e.getMessage() + "; that port is for cluster clients, and cluster_port changes it", e);
        }
        return new Address(mapped.host(), port);
    }

    private BiConsumer<Loop, Channel> admitter(boolean atClusterAddress) {
        return backend.clients()
                .acceptor(
                        () -> null,
                        (on, channel) -> new StoreFrontend(on, channel, backend, service, atClusterAddress));
    }

    private void listen(Address address, BiConsumer<Loop, Channel> accept) throws IOException {
        listeners.add(Listener.open(loops, address, Listener.Options.DEFAULT, (on, channel) -> {
            settings.tls()
                    .ifPresent(tls -> channel.pipeline().addLast(tls.accepting().newHandler(channel.alloc())));
            accept.accept(on, channel);
        }));
    }

    /** Takes no more clients or peers. */
    void close() {
        listeners.forEach(Listener::close);
    }
}
