package dev.ringway.plan;

/**
 * How far below its share a node may be left. In a large cluster, loads rise toward the caps with each join and drop
 * in one step when a node gives, so that few nodes give at a time. In a small one, every node gives a large part of its
 * load anyway, so all are brought to their quotas.
 */
final class Band {
    private static final double AIM = 0.975;
    private static final double FLOOR = 0.955;

    // A little lower, or a node that has just given would be fed at the next join.
    private static final double FLOOR_BEFORE_FEEDING = 0.95;

    // A node whose share grows this much was added or reweighted to take load, so it is filled nearly up.
    private static final double GROWN = 1.1;
    private static final double FLOOR_IF_GROWN = 0.99;

    private final Succession succession;
    private final Goals goals;

    Band(Succession succession) {
        this.succession = succession;
        goals = succession.goals;
    }

    /** Returns the load that a node drops to when it gives. */
    int aim(int node) {
        return atMostQuota(node, AIM);
    }

    /** Returns the load that it may drop to instead, to give a replica set whole. */
    int floor(int node) {
        return atMostQuota(node, FLOOR);
    }

    /** Returns the load below which it is worth moving data to a node. */
    int enough(int node) {
        boolean grown = goals.due[node] > GROWN * succession.dueBefore(node);
        return atMostQuota(node, grown ? FLOOR_IF_GROWN : FLOOR_BEFORE_FEEDING);
    }

    /** Returns the load that a node may rise to when it takes. */
    int ceiling(int node) {
        return goals.isSmall() ? goals.quota[node] : goals.cap[node];
    }

    private int atMostQuota(int node, double fraction) {
        int quota = goals.quota[node];
        return goals.isSmall() ? quota : Math.min(quota, (int) Math.ceil(fraction * goals.due[node]));
    }
}
