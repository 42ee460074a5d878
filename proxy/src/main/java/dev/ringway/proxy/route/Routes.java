package dev.ringway.proxy.route;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Handover;
import dev.ringway.hash.KeyHash;
import dev.ringway.net.transport.Address;
import dev.ringway.net.transport.Loop;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.proxy.server.Fleet;
import dev.ringway.proxy.server.Server;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One map with its nodes turned into servers. Immutable, but for each loop's count of the requests that use it. */
public final class Routes {
    private static final int INTS_PER_CACHE_LINE = 16;

    private final ClusterMap map;
    private final KeyHash hash;
    private final @Nullable Handover handover;
    private final Map<String, Server> byAddress = new HashMap<>();
    private final Placement settled;
    private final @Nullable Server[] settledServers;
    private final List<Server> servers;
    private final int[] inFlight;

    public Routes(ClusterMap map, Fleet fleet) {
        this.map = map;
        handover = map.handover().orElse(null);
        settled = map.placement();
        hash = settled.keyHash();
        for (Placement side : handover == null ? List.of(settled) : List.of(handover.from(), handover.to())) {
            for (int index : side.topology().active()) {
                Node node = side.topology().node(index);
                byAddress.put(node.address(), fleet.at(addressOf(node, fleet), node.name()));
            }
        }
        settledServers = settled.topology().nodes().stream()
                .map(node -> byAddress.get(node.address()))
                .toArray(Server[]::new);
        servers = byAddress.values().stream()
                .distinct()
                .sorted(Comparator.comparing(server -> server.address().toString()))
                .toList();
        inFlight = new int[(fleet.surroundings().eachLoop().size() + 1) * INTS_PER_CACHE_LINE];
    }

    /** Reads a node's address, which without a port has the protocol's usual one. */
    public static Address addressOf(Node node, Fleet fleet) {
        try {
            return Address.parse(node.address());
        } catch (IllegalArgumentException e) {
            return new Address(node.address(), fleet.config().redis() ? 6379 : 11_211);
        }
    }

    public ClusterMap map() {
        return map;
    }

    /** Returns the servers that may hold keys, in an order that every proxy agrees on. */
    public List<Server> servers() {
        return servers;
    }

    /** Returns the server of a node that has weight. */
    public Server serverOf(Node node) {
        return Objects.requireNonNull(byAddress.get(node.address()));
    }

    /** Returns the server at the address of a node of any map, if this one has it. */
    @Nullable
    Server find(Node node) {
        return byAddress.get(node.address());
    }

    public long position(byte[] bytes, int from, int to) {
        return hash.hash(bytes, from, to - from);
    }

    public Server owner(long position) {
        return handover == null
                ? Objects.requireNonNull(settledServers[settled.ownerIndexAt(position)])
                : serverOf(handover.servingAt(position).ownerAt(position));
    }

    /** Returns where a write must also delete, if its key is moving in this step. */
    public @Nullable Server counterpart(long position) {
        if (handover == null) {
            return null;
        }
        return handover.counterpartAt(position)
                .map(this::serverOf)
                .filter(other -> !other.equals(owner(position)))
                .orElse(null);
    }

    /** Returns whether this or any other proxy may ask the server at that address for the key. */
    public boolean isInRangesOf(Address address, byte[] key) {
        long position = hash.hash(key);
        Server other = counterpart(position);
        return owner(position).address().equals(address)
                || (other != null && other.address().equals(address));
    }

    /** Returns the owner and those that stand in for it in turn, up to the first that is not ejected. */
    List<Server> succession(long position) {
        Placement placement = map.servingAt(position);
        List<Server> line = new ArrayList<>();
        placement.offerCandidates(position, index -> {
            Server next = serverOf(placement.topology().node(index));
            return !line.contains(next) && line.add(next) && !next.health().isEjected();
        });
        return line;
    }

    /** Returns the server that is next after the owner, whatever the health of either. */
    Server standIn(long position) {
        Placement placement = map.servingAt(position);
        Server owner = owner(position);
        Server[] next = {owner};
        placement.offerCandidates(position, index -> {
            next[0] = serverOf(placement.topology().node(index));
            return !next[0].equals(owner);
        });
        return next[0];
    }

    void count(Loop loop, int change) {
        inFlight[(loop.index() + 1) * INTS_PER_CACHE_LINE - 1] += change;
    }

    /** Returns whether no request on that loop still uses these routes. Call it on that loop. */
    public boolean isDrained(Loop loop) {
        return inFlight[(loop.index() + 1) * INTS_PER_CACHE_LINE - 1] == 0;
    }
}
