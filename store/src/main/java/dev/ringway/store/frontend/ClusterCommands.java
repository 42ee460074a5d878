package dev.ringway.store.frontend;

import dev.ringway.net.command.Command;
import dev.ringway.net.command.Errors;
import dev.ringway.net.resp.Request;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.net.transport.Address;
import dev.ringway.plan.SlotRange;
import dev.ringway.plan.SlotTable;
import dev.ringway.store.route.Directory;
import dev.ringway.store.route.Directory.Listing;
import dev.ringway.store.route.Router;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Answers {@code CLUSTER}. Every node is shown as a primary of the slots that it coordinates now, and none as a
 * replica: clients go wrong when one address is both.
 */
final class ClusterCommands {
    private final Routing routing;
    private final Router router;
    private final Directory directory;
    private final long self;

    private record Run(SlotRange slots, long member) {}

    ClusterCommands(Backend backend, Routing routing) {
        this.routing = routing;
        router = backend.router();
        directory = backend.directory().get();
        self = backend.engine().self();
    }

    void answer(Request request, RespWriter out) {
        String subcommand = request.excerpt(1).toLowerCase(Locale.ROOT);
        int arity = switch (subcommand) {
            case "slots", "shards", "nodes", "info", "myid", "myshardid" -> 2;
            case "keyslot", "replicas", "slaves" -> 3;
            default -> 0;
        };
        if (arity != request.count()) {
            out.error(
                    arity == 0
                            ? Errors.unknownSubcommand(Command.CLUSTER, request)
                            : Errors.wrongArity("cluster|" + subcommand));
            return;
        }
        switch (subcommand) {
            case "slots" -> slots(out);
            case "shards" -> shards(out);
            case "nodes" -> nodes(out);
            case "info" -> info(out);
            case "keyslot" -> out.integer(SlotTable.slotOf(request.argument(2)));
            case "replicas", "slaves" -> out.array(0);
            default -> out.bulk(directory.knows(self) ? directory.of(self).nodeId() : "");
        }
        if (List.of("slots", "shards", "nodes").contains(subcommand)) {
            routing.declare();
        }
    }

    private List<Run> runs() {
        List<Run> runs = new ArrayList<>();
        long member = router.coordinator(0);
        for (int first = 0, slot = 1; slot <= SlotTable.SLOTS; slot++) {
            long next = slot == SlotTable.SLOTS ? -1 : router.coordinator(slot);
            if (next != member) {
                // This node can forward to a member whose address it does not have yet.
                runs.add(new Run(new SlotRange(first, slot - 1), directory.knows(member) ? member : self));
                first = slot;
                member = next;
            }
        }
        runs.removeIf(run -> !directory.knows(run.member));
        return runs;
    }

    private Map<Long, List<SlotRange>> rangesByMember() {
        return runs().stream()
                .collect(Collectors.groupingBy(Run::member, Collectors.mapping(Run::slots, Collectors.toList())));
    }

    private void slots(RespWriter out) {
        List<Run> runs = runs();
        out.array(runs.size());
        for (Run run : runs) {
            Listing node = directory.of(run.member);
            Address address = routing.addressOf(node);
            out.array(3).integer(run.slots.first()).integer(run.slots.last());
            out.array(4).bulk(address.host()).integer(address.port());
            out.bulk(node.nodeId()).map(0);
        }
    }

    private void shards(RespWriter out) {
        Map<Long, List<SlotRange>> ranges = rangesByMember();
        out.array(directory.all().size());
        for (Listing node : directory.all()) {
            Address address = routing.addressOf(node);
            List<SlotRange> slots = ranges.getOrDefault(node.member().id(), List.of());
            out.map(2).bulk("slots").array(2 * slots.size());
            slots.forEach(range -> out.integer(range.first()).integer(range.last()));
            out.bulk("nodes").array(1).map(7).bulk("id").bulk(node.nodeId());
            out.bulk("port").integer(address.port());
            out.bulk("ip").bulk(address.host());
            out.bulk("endpoint").bulk(address.host());
            out.bulk("role").bulk("master").bulk("replication-offset").integer(0);
            out.bulk("health").bulk(router.reaches(node.member().id()) ? "online" : "fail");
        }
    }

    private void nodes(RespWriter out) {
        Map<Long, List<SlotRange>> ranges = rangesByMember();
        StringBuilder text = new StringBuilder();
        for (Listing node : directory.all()) {
            long id = node.member().id();
            boolean up = router.reaches(id);
            text.append(node.nodeId() + " " + Directory.endpoint(routing.addressOf(node)) + "@"
                    + node.address().port());
            text.append(id == self ? " myself,master" : up ? " master" : " master,fail");
            text.append(" - 0 0 " + id + (up ? " connected" : " disconnected"));
            ranges.getOrDefault(id, List.of()).forEach(range -> text.append(' ').append(range));
            text.append('\n');
        }
        out.verbatim(text.toString());
    }

    /** Clients refuse to start unless the state is ok, so it is while any slot may be served. */
    private void info(RespWriter out) {
        int reached = runs().stream()
                .filter(run -> router.reaches(run.member))
                .mapToInt(run -> run.slots.size())
                .sum();
        out.verbatim(String.join(
                "\r\n",
                "cluster_state:" + (reached > 0 ? "ok" : "fail"),
                "cluster_slots_assigned:" + SlotTable.SLOTS,
                "cluster_slots_ok:" + reached,
                "cluster_slots_pfail:0",
                "cluster_slots_fail:" + (SlotTable.SLOTS - reached),
                "cluster_known_nodes:" + directory.all().size(),
                "cluster_size:" + rangesByMember().size(),
                "cluster_current_epoch:" + directory.map().epoch(),
                "cluster_my_epoch:" + directory.map().epoch(),
                ""));
    }
}
