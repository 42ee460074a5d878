package dev.ringway.store.frontend;

import dev.ringway.net.transport.Address;
import dev.ringway.plan.SlotRange;
import dev.ringway.plan.SlotTable;
import dev.ringway.store.route.ClusterAddresses;
import dev.ringway.store.route.Directory.Listing;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The store as a Redis Cluster. Each node is a shard at its cluster address, with the slots that it coordinates now and
 * no replica: clients go wrong when one address is both.
 *
 * <p>A node's own address has all keys, so clients that add up several of those would count each key several times. If
 * any node has no cluster address, the store is therefore one shard, with the other nodes as replicas to fail over to.
 */
final class ClusterView {
    private ClusterView() {}

    /** A node, at the address that clients are given. */
    record Server(Listing node, Address address, boolean up) {
        long member() {
            return node.member().id();
        }
    }

    record Shard(Server primary, List<Server> replicas, List<SlotRange> slots) {
        List<Server> servers() {
            List<Server> all = new ArrayList<>(List.of(primary));
            all.addAll(replicas);
            return all;
        }
    }

    static List<Shard> shards(Backend backend, Routing routing) {
        Collection<Listing> nodes = backend.directory().get().all();
        ClusterAddresses addresses = backend.clusterAddresses();
        if (addresses.anyLacksOne(backend.directory().get())) {
            List<Server> servers = nodes.stream()
                    .map(node -> server(backend, node, node.address()))
                    .sorted(Comparator.comparing((Server server) -> !server.up).thenComparingLong(Server::member))
                    .toList();
            return List.of(new Shard(
                    servers.get(0),
                    servers.subList(1, servers.size()),
                    List.of(new SlotRange(0, SlotTable.SLOTS - 1))));
        }
        Map<Long, List<SlotRange>> ranges = rangesByMember(routing);
        List<Shard> shards = new ArrayList<>();
        for (Listing node : nodes) {
            Address address = addresses.of(node);
            if (address != null) {
                Server primary = server(backend, node, address);
                shards.add(new Shard(primary, List.of(), ranges.getOrDefault(primary.member(), List.of())));
            }
        }
        return shards;
    }

    private static Server server(Backend backend, Listing node, Address address) {
        return new Server(node, address, backend.router().reaches(node.member().id()));
    }

    private static Map<Long, List<SlotRange>> rangesByMember(Routing routing) {
        Map<Long, List<SlotRange>> ranges = new HashMap<>();
        long member = routing.memberFor(0);
        for (int first = 0, slot = 1; slot <= SlotTable.SLOTS; slot++) {
            long next = slot == SlotTable.SLOTS ? -1 : routing.memberFor(slot);
            if (next != member) {
                ranges.computeIfAbsent(member, none -> new ArrayList<>()).add(new SlotRange(first, slot - 1));
                first = slot;
                member = next;
            }
        }
        return ranges;
    }
}
