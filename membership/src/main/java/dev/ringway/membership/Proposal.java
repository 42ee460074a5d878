package dev.ringway.membership;

import dev.ringway.cluster.Change;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.ownership.Movement;
import dev.ringway.placement.Placement;

/** A change, planned on one map and valid for that map alone. Immutable. */
public record Proposal(ClusterMap base, Change change, Movement movement) {
    /** Throws a {@code PlacementException} if the change cannot be made to that map. */
    public static Proposal of(ClusterMap base, Change change) {
        return new Proposal(base, change, Movement.between(base.placement(), change.applyTo(base.placement())));
    }

    public Placement target() {
        return movement.after().placement();
    }
}
