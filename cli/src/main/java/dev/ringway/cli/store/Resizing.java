package dev.ringway.cli.store;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cluster.Change;
import dev.ringway.net.transport.Address;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Topology;
import dev.ringway.plan.Planner;
import dev.ringway.plan.SlotTable;
import dev.ringway.report.page.Words;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The nodes of a local store of each size: {@code node-1} on the first port, and so on upward. */
final class Resizing {
    static final int COPIES = 3;
    private static final String NAME = "node-[1-9]\\d{0,3}";

    private static final int MOST_NODES = 32;
    private static final int LAST_PORT = 65_535;
    private static final Comparator<Node> BY_NUMBER = Comparator.comparingInt(node -> number(node.name()));

    private Resizing() {}

    static SlotTable firstTable(int count, int firstPort) {
        return Planner.table(resized(List.of(), count, firstPort), Math.min(COPIES, count));
    }

    /** Returns whether {@code up} could have named a node. */
    static boolean isLocal(String name) {
        return name.matches(NAME);
    }

    /** Returns the change to another size. A store of one or two nodes gains copies as it grows, and none loses any. */
    static Change to(int count, Placement before) {
        requireInRange(count);
        int copies = before.defaultReplicas();
        if (count < copies) {
            throw CommandFailure.badInput("the store keeps " + Words.count(copies, "copy")
                    + " of each key, so it needs " + copies + " nodes or more");
        }
        Topology nodes = before.topology();
        Topology after = resized(nodes.nodes(), count, firstPort(nodes));
        int wanted = Math.max(copies, Math.min(COPIES, after.activeCount()));
        return new Change.Apply(
                Planner.plan((SlotTable) before, after, wanted).after(),
                (count > nodes.size() ? "grow" : "shrink") + " to " + Words.count(count, "node"));
    }

    /** Returns the port that {@code node-1} has, or would have. */
    static int firstPort(Topology nodes) {
        Node first = nodes.nodes().stream()
                .filter(node -> isLocal(node.name()))
                .min(BY_NUMBER)
                .orElseThrow();
        return Address.parse(first.address()).port() - number(first.name()) + 1;
    }

    private static Topology resized(List<Node> before, int count, int firstPort) {
        requireInRange(count);
        if (firstPort < 1 || firstPort > LAST_PORT - count + 1) {
            throw CommandFailure.badInput("--port must be from 1 to " + (LAST_PORT - count + 1));
        }
        List<Node> nodes =
                new ArrayList<>(before.stream().sorted(BY_NUMBER).limit(count).toList());
        for (int number = 1; nodes.size() < count; number++) {
            String name = "node-" + number;
            if (before.stream().noneMatch(node -> node.name().equals(name))) {
                int port = firstPort + number - 1;
                requireFree(port, before.isEmpty() ? "choose others with --port" : name + " needs it");
                nodes.add(Node.of(name).withAddress(Address.loopback(port).toString()));
            }
        }
        return Topology.of(nodes);
    }

    private static void requireInRange(int count) {
        if (count < 1 || count > MOST_NODES) {
            throw CommandFailure.badInput("--nodes must be from 1 to " + MOST_NODES);
        }
    }

    // Before the map fixes the port for good.
    private static void requireFree(int port, String advice) {
        try {
            new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
        } catch (IOException e) {
            throw CommandFailure.failed("cannot listen on port " + port + ": " + e.getMessage() + "; " + advice);
        }
    }

    static int number(String name) {
        return Integer.parseInt(name.substring("node-".length()));
    }
}
