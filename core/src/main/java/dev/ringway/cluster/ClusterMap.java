package dev.ringway.cluster;

import dev.ringway.placement.Placement;

/**
 * A placement with the identity of its cluster and its place in that cluster's history. Immutable.
 *
 * @param cluster an id that never changes
 * @param epoch 1 for the first map, and one more with each change
 */
public record ClusterMap(String cluster, long epoch, Placement placement) {
    public static ClusterMap first(String cluster, Placement placement) {
        return new ClusterMap(cluster, 1, placement);
    }

    public ClusterMap next(Placement next) {
        return new ClusterMap(cluster, epoch + 1, next);
    }
}
