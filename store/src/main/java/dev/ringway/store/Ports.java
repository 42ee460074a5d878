package dev.ringway.store;

import dev.ringway.formats.InputException;
import dev.ringway.net.frontend.Limits;
import dev.ringway.net.frontend.Service;
import dev.ringway.net.http.Site;
import dev.ringway.net.transport.Address;
import dev.ringway.net.transport.Listener;
import dev.ringway.net.transport.Loop;
import dev.ringway.net.transport.Loops;
import dev.ringway.store.folder.Descriptors;
import dev.ringway.store.folder.NodeFailure;
import dev.ringway.store.frontend.Backend;
import dev.ringway.store.frontend.StoreFrontend;
import dev.ringway.store.monitor.NodeSites;
import dev.ringway.store.peer.Mesh;
import dev.ringway.store.peer.PeerLink;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's listeners: one for clients, peers and browsers, one for cluster clients, and perhaps one for monitors. */
final class Ports {
    private static final Logger LOG = LoggerFactory.getLogger(Ports.class);
    private static final int CLUSTER_PORT_OFFSET = 10_000;
    private static final int HIGHEST_PORT = 65_535;

    private final NodeSettings settings;
    private final Loops loops;
    private final Backend backend;
    private final Service service;
    private final List<Listener> listeners = new ArrayList<>();
    private final Descriptors descriptors = Descriptors.ofProcess();
    private final Lobby unidentified = new Lobby(descriptors.unidentified());

    Ports(NodeSettings settings, Loops loops, Backend backend) {
        this.settings = settings;
        this.loops = loops;
        this.backend = backend;
        service = StoreFrontend.service(settings.passwords());
        Limits asked = backend.clients().limits();
        if (descriptors.clients() < asked.connections()) {
            backend.clients().setLimits(new Limits(descriptors.clients(), asked.requestBytes(), asked.unreadBytes()));
            LOG.warn(
                    "max_clients is {}, not {}, as this process may open only {} files; raise that limit with ulimit -n"
                            + " or LimitNOFILE",
                    descriptors.clients(),
                    asked.connections(),
                    descriptors.limit());
        }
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
        Doorway.Hosts hosts = new PlainHosts(mesh, sites.whole(settings.passwords(), local.host()));
        try {
            if (settings.monitor().isPresent()) {
                // It ends with the loops, so that it can report the node's stopping.
                Site open = sites.forMonitors();
                Lobby monitors = new Lobby(descriptors.http());
                Listener.open(loops, settings.monitor().get(), Listener.Options.DEFAULT, (on, channel) -> {
                    monitors.add(channel);
                    open.accept(channel);
                });
            }
            listen(local, (on, channel) -> channel.pipeline().addLast(new Doorway(on, unidentified, hosts)));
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
                listen(alias, this::admitClusterClient);
                return alias;
            } catch (IOException e) {
                // macOS has only one loopback address.
            }
        }
        int above = local.port() + CLUSTER_PORT_OFFSET;
        int port = chosen.orElse(above <= HIGHEST_PORT ? above : local.port() - CLUSTER_PORT_OFFSET);
        try {
            listen(new Address(local.host(), port), this::admitClusterClient);
        } catch (IOException e) {
            throw new NodeFailure(
                    e.getMessage() + "; that port is for cluster clients, and cluster_port changes it", e);
        }
        return new Address(mapped.host(), port);
    }

    private void admitClusterClient(Loop loop, Channel channel) {
        Consumer<Channel> admit = client -> admitter(true).accept(loop, client);
        if (settings.tls().isPresent()) {
            // One that is turned away can be told why only after the handshake.
            channel.pipeline().addLast(new Doorway(loop, unidentified, admit::accept));
        } else {
            admit.accept(channel);
        }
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

    /** Takes those who come to the node's own address, each kind within its share of the descriptors. */
    private final class PlainHosts implements Doorway.Hosts {
        private final Loop loop = loops.all().get(0);
        private final Lobby browsers = new Lobby(descriptors.http());
        private final Lobby tools = new Lobby(Descriptors.TOOLS);
        private final Mesh mesh;
        private final Site site;

        PlainHosts(Mesh mesh, Site site) {
            this.mesh = mesh;
            this.site = site;
        }

        @Override
        public void peer(Channel channel) {
            mesh.accept(channel);
            PeerLink link = channel.pipeline().get(PeerLink.class);
            unidentified.add(channel, () -> {
                if (!link.isOpen()) {
                    link.close();
                }
            });
        }

        @Override
        public void client(Channel channel) {
            admitter(false).accept(loop, channel);
        }

        /** An operator needs {@code cluster status} most when a node is full. */
        @Override
        public void tool(Channel channel) {
            if (backend.clients().isFull()) {
                tools.add(channel);
                backend.clients().acceptPastLimit(channel, new StoreFrontend(loop, channel, backend, service, false));
            } else {
                client(channel);
            }
        }

        @Override
        public void browser(Channel channel, Consumer<ChannelHandler> prepend) {
            browsers.add(channel);
            site.accept(channel, prepend);
        }
    }
}
