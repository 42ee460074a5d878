package dev.ringway.plan;

import dev.ringway.ownership.FairShares;
import dev.ringway.placement.Node;
import dev.ringway.placement.Racks;
import dev.ringway.placement.Topology;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;

/** The fewest copies that any planner must send to keep the racks' rule and the caps: a textbook minimum-cost flow. */
final class LeastMovement {
    private static final int SOURCE = 0;
    private static final int SINK = 1;
    private static final int FIRST_NODE = 2;

    // Edge e ^ 1 is the reverse of edge e.
    private final List<Edge> edges = new ArrayList<>();
    private final List<List<Integer>> edgesFrom = new ArrayList<>();

    private static final class Edge {
        final int to;
        final int cost;
        int room;

        Edge(int to, int room, int cost) {
            this.to = to;
            this.room = room;
            this.cost = cost;
        }
    }

    private LeastMovement() {}

    static int copies(SlotTable table, Topology next, double tolerance) {
        int replicas = table.defaultReplicas();
        LeastMovement flow = new LeastMovement();
        for (int vertex = 0; vertex < FIRST_NODE + next.size(); vertex++) {
            flow.addVertex();
        }
        double[] shares = FairShares.allowed(next, replicas);
        for (int node : next.active()) {
            flow.connect(FIRST_NODE + node, SINK, (int) (tolerance * shares[node] * SlotTable.SLOTS * replicas), 0);
        }
        Map<Set<String>, Integer> sets = new HashMap<>();
        for (SlotTable.Run run : table.runs()) {
            Set<String> names = run.replicas().stream().map(Node::name).collect(Collectors.toSet());
            sets.merge(names, run.slots().size(), Integer::sum);
        }
        sets.forEach((names, slots) -> flow.addSet(names, slots, next, replicas));
        return flow.solve(SlotTable.SLOTS * replicas);
    }

    private void addSet(Set<String> names, int slots, Topology next, int replicas) {
        Racks racks = next.racks();
        int level = racks.level(replicas);
        int spares = addVertex();
        connect(SOURCE, spares, slots * (replicas - racks.heldAt(level)), 0);
        for (int rack = 0; rack < racks.count(); rack++) {
            int inRack = addVertex();
            connect(SOURCE, inRack, slots * Math.min(level, racks.size(rack)), 0);
            connect(spares, inRack, slots, 0);
        }
        for (int node : next.active()) {
            int cost = names.contains(next.node(node).name()) ? 0 : 1;
            connect(spares + 1 + racks.of(node), FIRST_NODE + node, slots, cost);
        }
    }

    private int addVertex() {
        edgesFrom.add(new ArrayList<>());
        return edgesFrom.size() - 1;
    }

    private void connect(int from, int to, int room, int cost) {
        edgesFrom.get(from).add(edges.size());
        edges.add(new Edge(to, room, cost));
        edgesFrom.get(to).add(edges.size());
        edges.add(new Edge(from, 0, -cost));
    }

    private int solve(int wanted) {
        int cost = 0;
        int left = wanted;
        while (left > 0) {
            int[] cameBy = cheapestPaths();
            int amount = left;
            for (int at = SINK; at != SOURCE; at = edges.get(cameBy[at] ^ 1).to) {
                amount = Math.min(amount, edges.get(cameBy[at]).room);
            }
            for (int at = SINK; at != SOURCE; at = edges.get(cameBy[at] ^ 1).to) {
                edges.get(cameBy[at]).room -= amount;
                edges.get(cameBy[at] ^ 1).room += amount;
                cost += amount * edges.get(cameBy[at]).cost;
            }
            left -= amount;
        }
        return cost;
    }

    private int[] cheapestPaths() {
        int[] distance = new int[edgesFrom.size()];
        int[] cameBy = new int[distance.length];
        Arrays.fill(distance, Integer.MAX_VALUE);
        distance[SOURCE] = 0;
        Queue<Integer> queue = new ArrayDeque<>(List.of(SOURCE));
        while (!queue.isEmpty()) {
            int from = queue.remove();
            for (int number : edgesFrom.get(from)) {
                Edge edge = edges.get(number);
                if (edge.room > 0 && distance[from] + edge.cost < distance[edge.to]) {
                    distance[edge.to] = distance[from] + edge.cost;
                    cameBy[edge.to] = number;
                    queue.add(edge.to);
                }
            }
        }
        if (distance[SINK] == Integer.MAX_VALUE) {
            throw new AssertionError("no table keeps every node within that tolerance");
        }
        return cameBy;
    }
}
