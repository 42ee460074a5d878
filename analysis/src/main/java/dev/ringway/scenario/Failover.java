package dev.ringway.scenario;

import dev.ringway.ownership.FairShares;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.StandIns;
import dev.ringway.placement.Topology;
import dev.ringway.scenario.workload.Demand;
import dev.ringway.scenario.workload.Workload;
import java.util.Arrays;
import java.util.BitSet;
import java.util.OptionalDouble;

/**
 * Where requests go while some nodes are dead. A key's live replicas take equal parts of its requests, and with none
 * left its first live stand-in takes them all, cold. Modulo has no stand-ins: its clients divide by the live nodes.
 */
final class Failover {
    private static final int MOST_COPIES = 500_000_000;

    private final Placement placement;
    private final int replicas;

    private final Demand demand;
    private final char[] holders;

    /**
     * The requests' shares by node.
     *
     * @param cold the share of requests that reach a node which never held their key
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and never leaves the package.
    record Spread(double[] shares, double cold) {}

    private interface Sink {
        void take(int piece, int node, double share);
    }

    Failover(Placement placement, int replicas, Workload workload) {
        this.placement = placement;
        this.replicas = replicas;
        // A domino passes over the demand once for each node.

        Demand byKey = workload.on(placement);
        demand = placement.ranges().map(byKey::gathered).orElse(byKey);
        if ((long) demand.size() * replicas > MOST_COPIES) {
            throw new PlacementException("a failure is simulated on up to " + MOST_COPIES
                    + " copies of keys or ranges; take fewer replicas, points or samples");
        }
        holders = new char[demand.size() * replicas];
        int[] found = new int[replicas];
        for (int piece = 0; piece < demand.size(); piece++) {
            placement.replicaIndexesAt(demand.position(piece), found);
            for (int i = 0; i < replicas; i++) {
                holders[piece * replicas + i] = (char) found[i];
            }
        }
    }

    /**
     * Returns the spread while the nodes with these indexes are dead. Some node with weight must live.
     *
     * @param epsilon bounds the loads: a node passes on what exceeds (1 + ε) times its share
     */
    Spread spread(BitSet dead, OptionalDouble epsilon) {
        double[] shares = new double[placement.topology().size()];
        double[] cold = new double[1];
        Sink counter = (piece, node, share) -> {
            shares[node] += share;
            cold[0] += holds(piece, node) ? 0 : share;
        };
        if (epsilon.isEmpty()) {
            route(dead, counter);
        } else {
            routeBounded(dead, epsilon.getAsDouble(), shares, counter);
        }
        return new Spread(shares, cold[0]);
    }

    private void route(BitSet dead, Sink sink) {
        if (placement.standIns() == StandIns.NONE && !dead.isEmpty()) {
            routeByLiveNodes(dead, sink);
            return;
        }
        StandInSearch search = new StandInSearch(placement, dead);
        for (int piece = demand.size() - 1; piece >= 0; piece--) {
            int live = 0;
            for (int i = 0; i < replicas; i++) {
                live += dead.get(holders[piece * replicas + i]) ? 0 : 1;
            }
            for (int i = 0; i < replicas; i++) {
                if (!dead.get(holders[piece * replicas + i])) {
                    sink.take(piece, holders[piece * replicas + i], demand.share(piece) / live);
                }
            }
            if (live == 0) {
                int standIn = search.firstLiveAt(demand.position(piece));
                if (standIn >= 0) {
                    sink.take(piece, standIn, demand.share(piece));
                }
            }
        }
    }

    private void routeByLiveNodes(BitSet dead, Sink sink) {
        Topology all = placement.topology();
        Topology live = Topology.of(all.nodes().stream()
                .filter(node -> !dead.get(all.indexOf(node.name())))
                .toList());
        int[] indexInAll =
                live.nodes().stream().map(Node::name).mapToInt(all::indexOf).toArray();
        Placement divided = placement.with(live);
        int[] found = new int[Math.min(replicas, divided.maxReplicas())];
        for (int piece = 0; piece < demand.size(); piece++) {
            divided.replicaIndexesAt(demand.position(piece), found);
            for (int node : found) {
                sink.take(piece, indexInAll[node], demand.share(piece) / found.length);
            }
        }
    }

    // Each node first keeps the same part of each of its keys, up to its bound. Then the rest flows to stand-ins.
    private void routeBounded(BitSet dead, double epsilon, double[] shares, Sink counter) {
        double[] bounds = FairShares.byWeight(placement.inService());
        dead.stream().forEach(node -> bounds[node] = 0);
        double scale = (1 + epsilon) / Arrays.stream(bounds).sum();
        Arrays.setAll(bounds, node -> bounds[node] * scale);
        double[] asked = new double[shares.length];
        route(dead, (piece, node, share) -> asked[node] += share);
        route(
                dead,
                (piece, node, share) -> counter.take(
                        piece, node, asked[node] > bounds[node] ? share * bounds[node] / asked[node] : share));
        route(dead, (piece, node, share) -> {
            if (asked[node] > bounds[node]) {
                double[] left = {share * (1 - bounds[node] / asked[node])};
                placement.offerCandidates(demand.position(piece), other -> {
                    double taken = Math.min(left[0], Math.max(0, bounds[other] - shares[other]));
                    counter.take(piece, other, taken);
                    left[0] -= taken;
                    return left[0] <= 0;
                });
            }
        });
    }

    private boolean holds(int piece, int node) {
        for (int i = 0; i < replicas; i++) {
            if (holders[piece * replicas + i] == node) {
                return true;
            }
        }
        return false;
    }
}
