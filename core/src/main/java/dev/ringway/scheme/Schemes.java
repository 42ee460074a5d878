package dev.ringway.scheme;

import dev.ringway.compat.Profiles;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import dev.ringway.plan.Planner;
import java.util.List;
import java.util.stream.Stream;

/** The one place that knows every way to place keys by name. */
public final class Schemes {
    private Schemes() {}

    /** Returns the names of Ringway's own algorithms. */
    public static List<String> algorithms() {
        return Stream.concat(Placements.NAMES.stream(), Planner.NAMES.stream()).toList();
    }

    /** Tells a scheme how many replicas are wanted, if it plans them ahead and has not been told. */
    public static Scheme forReplicas(Scheme scheme, int replicas) {
        return Planner.NAMES.contains(scheme.name()) && !scheme.options().containsKey("replicas")
                ? scheme.with("replicas", replicas)
                : scheme;
    }

    /**
     * Builds a placement with no history.
     *
     * @throws PlacementException for an unknown name or option, or nodes that the scheme cannot honour
     */
    public static Placement place(Scheme scheme, Topology nodes) {
        if (Placements.NAMES.contains(scheme.name())) {
            return Placements.of(scheme, nodes);
        }
        if (Planner.NAMES.contains(scheme.name())) {
            return Planner.of(scheme, nodes);
        }
        if (Profiles.NAMES.contains(scheme.name())) {
            return Profiles.of(scheme, nodes);
        }
        throw new PlacementException(
                "unknown algorithm '" + scheme.name() + "'; choose one of " + String.join(", ", algorithms()));
    }
}
