package dev.ringway.plan;

import static dev.ringway.plan.SlotTable.SLOTS;

import dev.ringway.ownership.FairShares;
import dev.ringway.placement.Racks;
import dev.ringway.placement.Topology;
import java.util.Arrays;
import java.util.PriorityQueue;

/**
 * How many slots each node should have, and which nodes may share one. Throughout the planner, nodes are those with
 * weight, numbered in the order of their names, so that the order in which they were given decides nothing.
 */
final class Goals {
    // A hair under the promises, which must hold however a reader rounds.
    private static final double MOST_COPIES = 1.0199;
    private static final double MOST_OWNED = 1.0299;

    private static final int MOST_IN_SMALL_CLUSTER = 20;

    final Topology topology;
    final int copies;
    final int nodes;

    /** Stands for a copy that has no node yet. It is one past the last node, and has room for nothing. */
    final int vacant;

    /** Each node's index in the topology. */
    final int[] indexes;

    final Racks racks;

    /** Each node's exact share, in slots. */
    final double[] due;

    /** The shares in whole slots, with the fullest node as low as it can be. Some table has exactly these. */
    final int[] quota;

    /** The most that each node may have. */
    final int[] cap;

    private final int level;
    private final int spares;

    private Goals(Topology topology, int copies, double tolerance) {
        this.topology = topology;
        this.copies = copies;
        indexes = topology.activeByName();
        nodes = indexes.length;
        vacant = nodes;
        // Sums of doubles depend on their order, and so do the numbers of the racks.
        Topology sorted =
                Topology.of(Arrays.stream(indexes).mapToObj(topology::node).toList());
        racks = sorted.racks();
        level = racks.level(copies);
        spares = copies - racks.heldAt(level);
        due = FairShares.allowed(sorted, copies);
        Arrays.setAll(due, node -> due[node] * SLOTS * copies);
        quota = new int[nodes + 1];
        apportion();
        double limit = tolerance;
        for (int node = 0; node < nodes; node++) {
            limit = quota[node] > 1 ? Math.max(limit, quota[node] / due[node]) : limit;
        }
        cap = new int[nodes + 1];
        for (int node = 0; node < nodes; node++) {
            cap[node] = Math.max(quota[node], (int) (limit * due[node] + 1e-9));
        }
    }

    static Goals forCopies(Topology topology, int copies) {
        return new Goals(topology, copies, MOST_COPIES);
    }

    /** First replicas go by weight alone: racks do not bind them, and the nodes of a small rack have enough to do. */
    static Goals forOwners(Topology topology) {
        return new Goals(topology, 1, MOST_OWNED);
    }

    /** Returns whether there are so few nodes that exact balance costs no replica sets to speak of. */
    boolean isSmall() {
        return nodes <= MOST_IN_SMALL_CLUSTER;
    }

    // Starts safely below every share, then gives each further slot to the node that it leaves least full.
    private void apportion() {
        int[] inRack = new int[racks.count()];
        int left = SLOTS * copies;
        PriorityQueue<Integer> takers = new PriorityQueue<>((a, b) -> {
            int byLoad = Double.compare((quota[a] + 1) / due[a], (quota[b] + 1) / due[b]);
            return byLoad != 0 ? byLoad : a - b;
        });
        for (int node = 0; node < nodes; node++) {
            quota[node] = Math.max(1, (int) (due[node] * (SLOTS - nodes) / SLOTS));
            inRack[racks.of(node)] += quota[node];
            left -= quota[node];
            takers.add(node);
        }
        int sparesLeft = spares * SLOTS;
        for (int held : inRack) {
            sparesLeft -= Math.max(0, held - level * SLOTS);
        }
        while (left > 0) {
            int node = takers.remove();
            int held = inRack[racks.of(node)];
            boolean needsSpare = held >= level * SLOTS;
            if (quota[node] < SLOTS && held < (level + 1) * SLOTS && (!needsSpare || sparesLeft > 0)) {
                sparesLeft -= needsSpare ? 1 : 0;
                inRack[racks.of(node)]++;
                quota[node]++;
                left--;
                takers.add(node);
            }
        }
    }

    /** Returns whether {@code taker} may stand in for {@code giver} among a slot's nodes, some of which may be vacant. */
    boolean allows(int[] row, int giver, int taker) {
        int rack = racks.of(taker);
        int neighbours = 0;
        for (int node : row) {
            if (node == taker) {
                return false;
            }
            neighbours += node != giver && node != vacant && racks.of(node) == rack ? 1 : 0;
        }
        return neighbours < level || (neighbours == level && (level == 0 || sparesUsed(row, giver) < spares));
    }

    private int sparesUsed(int[] row, int without) {
        int used = 0;
        for (int i = 0; i < row.length; i++) {
            if (row[i] != without && row[i] != vacant) {
                int earlier = 0;
                for (int j = 0; j < i; j++) {
                    earlier += row[j] != without && row[j] != vacant && racks.of(row[j]) == racks.of(row[i]) ? 1 : 0;
                }
                used += earlier == level ? 1 : 0;
            }
        }
        return used;
    }
}
