package dev.ringway.proxy.stats;

import dev.ringway.net.frontend.Clients;
import dev.ringway.proxy.config.PoolConfig;
import dev.ringway.proxy.route.Routing;
import dev.ringway.proxy.server.Server;
import java.util.List;

/**
 * A running pool, as reports see it.
 *
 * @param sweeps how many servers are being cleaned for a change
 * @param registered false while a pool that follows a map is not known to its home
 */
public record PoolView(Routing routing, Clients.Counts clients, int sweeps, boolean registered) {
    public String name() {
        return routing.fleet().config().name();
    }

    PoolConfig.Listening listening() {
        return routing.fleet().config().listening();
    }

    public List<Server> servers() {
        return routing.routes().servers();
    }

    long ejections() {
        return servers().stream()
                .mapToLong(server -> server.health().ejections())
                .sum();
    }

    /** Returns a server's name, with its address while the name is moving between two. */
    String label(Server server) {
        boolean twice = routing.routes().map().handover().isPresent()
                && servers().stream()
                                .filter(other -> other.name().equals(server.name()))
                                .count()
                        > 1;
        return twice ? server.name() + " at " + server.address() : server.name();
    }
}
