package dev.ringway.scenario.workload;

import dev.ringway.placement.Placement;

/** Requests as pieces, each a position and a share. The shares add up to 1. */
public final class Demand {
    private final long[] positions;
    private final double[] shares;
    private int size;

    Demand(int capacity) {
        positions = new long[capacity];
        shares = new double[capacity];
    }

    void add(long position, double share) {
        positions[size] = position;
        shares[size++] = share;
    }

    public int size() {
        return size;
    }

    public long position(int piece) {
        return positions[piece];
    }

    public double share(int piece) {
        return shares[piece];
    }

    /** Returns each node's share of the requests, where a key's replicas take equal parts of its own. */
    public double[] sharesByNode(Placement placement, int replicas) {
        double[] byNode = new double[placement.topology().size()];
        int[] holders = new int[replicas];
        for (int piece = 0; piece < size; piece++) {
            placement.replicaIndexesAt(positions[piece], holders);
            for (int node : holders) {
                byNode[node] += shares[piece] / replicas;
            }
        }
        return byNode;
    }
}
