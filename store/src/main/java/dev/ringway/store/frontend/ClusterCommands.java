package dev.ringway.store.frontend;

import dev.ringway.net.command.Command;
import dev.ringway.net.command.Commands;
import dev.ringway.net.command.Errors;
import dev.ringway.net.resp.Request;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.net.transport.Address;
import dev.ringway.plan.SlotRange;
import dev.ringway.plan.SlotTable;
import dev.ringway.store.frontend.ClusterView.Server;
import dev.ringway.store.frontend.ClusterView.Shard;
import dev.ringway.store.route.Directory;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Answers {@code CLUSTER}, from the {@link ClusterView}. */
final class ClusterCommands {
    private final Backend backend;
    private final Routing routing;
    private final Directory directory;
    private final long self;

    ClusterCommands(Backend backend, Routing routing) {
        this.backend = backend;
        this.routing = routing;
        directory = backend.directory().get();
        self = backend.engine().self();
    }

    void answer(Request request, RespWriter out) {
        String subcommand = request.excerpt(1).toLowerCase(Locale.ROOT);
        int arity = switch (subcommand) {
            case "slots", "shards", "nodes", "info", "myid", "myshardid" -> 2;
            case "keyslot", "replicas", "slaves" -> 3;
            default -> request.count();
        };
        if (arity != request.count()) {
            out.error(Errors.wrongArity("cluster|" + subcommand));
            return;
        }
        switch (subcommand) {
            case "slots" -> slots(out);
            case "shards" -> shards(out);
            case "nodes" -> nodes(out);
            case "info" -> info(out);
            case "keyslot" -> out.integer(SlotTable.slotOf(request.argument(2)));
            case "replicas", "slaves" -> replicas(request.excerpt(2), out);
            case "myid", "myshardid" ->
                out.bulk(directory.knows(self) ? directory.of(self).nodeId() : "");
            default ->
                Commands.helpOrRefuse(
                        Command.CLUSTER,
                        request,
                        out,
                        "INFO",
                        "KEYSLOT <key>",
                        "MYID",
                        "NODES",
                        "REPLICAS <node-id>",
                        "SHARDS",
                        "SLOTS");
        }
    }

    private List<Shard> view() {
        return ClusterView.shards(backend, routing);
    }

    private void slots(RespWriter out) {
        Map<SlotRange, Shard> runs = new TreeMap<>(Comparator.comparingInt(SlotRange::first));
        view().forEach(shard -> shard.slots().forEach(range -> runs.put(range, shard)));
        out.array(runs.size());
        runs.forEach((range, shard) -> {
            List<Server> replicas = shard.replicas().stream().filter(Server::up).toList();
            out.array(3 + replicas.size()).integer(range.first()).integer(range.last());
            locate(shard.primary(), out);
            replicas.forEach(replica -> locate(replica, out));
        });
    }

    private static void locate(Server server, RespWriter out) {
        out.array(4).bulk(server.address().host()).integer(server.address().port());
        out.bulk(server.node().nodeId()).map(0);
    }

    private void shards(RespWriter out) {
        List<Shard> shards = view();
        out.array(shards.size());
        for (Shard shard : shards) {
            out.map(2).bulk("slots").array(2 * shard.slots().size());
            shard.slots().forEach(range -> out.integer(range.first()).integer(range.last()));
            out.bulk("nodes").array(shard.servers().size());
            for (Server server : shard.servers()) {
                Address address = server.address();
                out.map(7).bulk("id").bulk(server.node().nodeId());
                out.bulk("port").integer(address.port());
                out.bulk("ip").bulk(address.host());
                out.bulk("endpoint").bulk(address.host());
                out.bulk("role").bulk(server.equals(shard.primary()) ? "master" : "replica");
                out.bulk("replication-offset").integer(0);
                out.bulk("health").bulk(server.up() ? "online" : "fail");
            }
        }
    }

    private void nodes(RespWriter out) {
        StringBuilder text = new StringBuilder();
        for (Shard shard : view()) {
            for (Server server : shard.servers()) {
                Address own = server.node().address();
                boolean myself = server.member() == self;
                if (myself && !routing.isClusterClient() && !server.address().equals(own)) {
                    // redis-cli takes "myself" for the connection in hand, and would add its DBSIZE to the other
                    // shards'. So this address is listed apart, as a replica, which nobody counts. It follows
                    // itself, so that no library reads from it in place of a shard.
                    String id =
                            new StringBuilder(server.node().nodeId()).reverse().toString();
                    text.append(line(id, own, server, "myself,slave " + id)).append('\n');
                    myself = false;
                }
                text.append(line(shard, server, myself)).append('\n');
            }
        }
        out.verbatim(text.toString());
    }

    private void replicas(String primary, RespWriter out) {
        out.bulks(view().stream()
                .filter(shard -> shard.primary().node().nodeId().equals(primary))
                .flatMap(shard -> shard.replicas().stream().map(server -> line(shard, server, server.member() == self)))
                .toArray(String[]::new));
    }

    private static String line(Shard shard, Server server, boolean myself) {
        boolean primary = server.equals(shard.primary());
        String flags = (myself ? "myself," : "")
                + (primary ? "master" : "slave")
                + (server.up() ? " " : ",fail ")
                + (primary ? "-" : shard.primary().node().nodeId());
        StringBuilder line = new StringBuilder(line(server.node().nodeId(), server.address(), server, flags));
        if (primary) {
            shard.slots().forEach(range -> line.append(' ').append(range));
        }
        return line.toString();
    }

    private static String line(String id, Address address, Server server, String flagsAndPrimary) {
        return id + " " + Directory.endpoint(address) + "@"
                + server.node().address().port() + " " + flagsAndPrimary + " 0 0 " + server.member()
                + (server.up() ? " connected" : " disconnected");
    }

    /** Clients refuse to start unless the state is ok, so it is while any slot may be served. */
    private void info(RespWriter out) {
        List<Shard> shards = view();
        int reached = shards.stream()
                .filter(shard -> shard.primary().up())
                .flatMap(shard -> shard.slots().stream())
                .mapToInt(SlotRange::size)
                .sum();
        out.verbatim(String.join(
                "\r\n",
                "cluster_state:" + (reached > 0 ? "ok" : "fail"),
                "cluster_slots_assigned:" + SlotTable.SLOTS,
                "cluster_slots_ok:" + reached,
                "cluster_slots_pfail:0",
                "cluster_slots_fail:" + (SlotTable.SLOTS - reached),
                "cluster_known_nodes:" + directory.all().size(),
                "cluster_size:"
                        + shards.stream()
                                .filter(shard -> !shard.slots().isEmpty())
                                .count(),
                "cluster_current_epoch:" + directory.map().epoch(),
                "cluster_my_epoch:" + directory.map().epoch(),
                ""));
    }
}
