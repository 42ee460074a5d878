package dev.ringway.scenario.workload;

import dev.ringway.placement.Placement;
import dev.ringway.placement.Ranges;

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

    /** Returns the same requests in one piece for each range that has any, which a placement treats alike. */
    public Demand gathered(Ranges ranges) {
        double[] byRange = new double[ranges.count()];
        for (int piece = 0; piece < size; piece++) {
            byRange[ranges.at(positions[piece])] += shares[piece];
        }
        Demand gathered = new Demand(Math.min(size, byRange.length));
        for (int range = 0; range < byRange.length; range++) {
            if (byRange[range] > 0) {
                gathered.add(ranges.end(range), byRange[range]);
            }
        }
        return gathered;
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
