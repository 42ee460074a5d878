package dev.ringway.ownership;

import dev.ringway.placement.Node;
import dev.ringway.placement.Racks;
import dev.ringway.placement.Topology;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

/** The share of all copies that each node should hold, by index. Shares add up to 1. */
public final class FairShares {
    private FairShares() {}

    /** Returns each node's part of the total weight. */
    public static double[] byWeight(Topology topology) {
        double total = topology.nodes().stream().mapToDouble(Node::weight).sum();
        return topology.nodes().stream()
                .mapToDouble(node -> node.weight() / total)
                .toArray();
    }

    /**
     * Returns the shares nearest to the weights that can exist. A node holds at most one copy of a key, and copies
     * spread evenly over racks, so a heavy node may have to hold less and the nodes of a small rack more.
     */
    public static double[] allowed(Topology topology, int replicas) {
        double[] weights = byWeight(topology);
        if (replicas == 1) {
            return weights;
        }
        Racks racks = topology.racks();
        int[][] members = new int[racks.count()][];
        Arrays.setAll(members, racks::nodes);
        int level = racks.level(replicas);
        double[][] rackWeights = new double[members.length][];
        for (int rack = 0; rack < members.length; rack++) {
            rackWeights[rack] = Arrays.stream(members[rack])
                    .mapToDouble(node -> weights[node])
                    .toArray();
        }
        // Raise one water level until the racks hold all copies, then another within each rack.
        double overall = solve(replicas, scale -> {
            double held = 0;
            for (double[] rack : rackWeights) {
                held += rackCopies(rack, scale, level);
            }
            return held;
        });
        double[] shares = new double[weights.length];
        for (int rack = 0; rack < members.length; rack++) {
            double[] inRack = rackWeights[rack];
            double within = solve(rackCopies(inRack, overall, level), scale -> copies(inRack, scale));
            for (int node : members[rack]) {
                shares[node] = Math.min(1, weights[node] * within) / replicas;
            }
        }
        return shares;
    }

    /** Returns the balance relative to weight of the allowed shares: the best that any placement could do. */
    public static Balance bestBalance(Topology topology, int replicas) {
        return Balance.of(allowed(topology, replicas), byWeight(topology));
    }

    private static double rackCopies(double[] weights, double scale, int level) {
        return Math.min(Math.max(copies(weights, scale), Math.min(weights.length, level)), level + 1.0);
    }

    private static double copies(double[] weights, double scale) {
        double copies = 0;
        for (double weight : weights) {
            copies += Math.min(1, weight * scale);
        }
        return copies;
    }

    // Bisects the bits of a positive double, which sort as the numbers do, so any scale is found to the last digit.
    private static double solve(double wanted, DoubleUnaryOperator rising) {
        long low = 0;
        long high = Double.doubleToLongBits(1e30);
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (rising.applyAsDouble(Double.longBitsToDouble(middle)) >= wanted) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return Double.longBitsToDouble(low);
    }
}
