package dev.ringway.plan;

import static dev.ringway.plan.SlotTable.SLOTS;

import dev.ringway.placement.Racks;

/**
 * Counts how often each node shares a slot with each rack. A rack that is in nearly all of a node's slots cannot take
 * its part of them when that node leaves, and other data must then move to make up for it. So trades are steered
 * toward the mix that chance would give.
 */
final class Mixing {
    // With more racks than this, a leaver's slots always find enough takers.
    private static final int MOST_RACKS = 64;

    // Keeps a rack that is in every slot from outweighing all else.
    private static final double LEAST_VARIANCE = 0.05;

    private final Goals goals;
    private final Racks racks;
    private final int[][] shared;

    // How many of a slot's copies each rack holds on average, and the inverse of that count's variance.
    private final double[] presence;
    private final double[] stiffness;

    Mixing(Goals goals) {
        this.goals = goals;
        racks = goals.racks;
        boolean matters = goals.copies > 1 && racks.count() > 1 && racks.count() <= MOST_RACKS;
        shared = new int[matters ? goals.nodes : 0][racks.count()];
        presence = new double[racks.count()];
        stiffness = new double[racks.count()];
        for (int node = 0; node < goals.nodes; node++) {
            presence[racks.of(node)] += goals.due[node] / SLOTS;
        }
        for (int rack = 0; rack < presence.length; rack++) {
            double part = presence[rack] - Math.floor(presence[rack]);
            stiffness[rack] = 1 / (part * (1 - part) + LEAST_VARIANCE);
        }
    }

    void count(int[] nodes, int slots) {
        for (int i = 0; i < nodes.length && shared.length > 0; i++) {
            for (int other : nodes) {
                if (other != nodes[i] && other != goals.vacant && nodes[i] != goals.vacant) {
                    shared[nodes[i]][racks.of(other)] += slots;
                }
            }
        }
    }

    /** Returns how much a trade would worsen the mix, for each slot; below 0 if it improves it. */
    double harm(int[] nodes, int giver, int taker, int slots) {
        if (shared.length == 0) {
            return 0;
        }
        double harm = 0;
        for (int other : nodes) {
            if (other != giver && other != goals.vacant) {
                harm += excess(taker, other, slots);
                harm -= giver == goals.vacant ? 0 : excess(giver, other, -slots);
                if (giver == goals.vacant || racks.of(giver) != racks.of(taker)) {
                    harm += excess(other, taker, slots);
                    harm -= giver == goals.vacant ? 0 : excess(other, giver, -slots);
                }
            }
        }
        return harm / (goals.copies - 1);
    }

    // Halfway through the trade, by how much a node meets a partner's rack more often than any slot does.
    private double excess(int node, int partner, int slots) {
        int rack = racks.of(partner);
        return ((shared[node][rack] + slots / 2.0) / goals.due[node] - presence[rack]) * stiffness[rack];
    }
}
