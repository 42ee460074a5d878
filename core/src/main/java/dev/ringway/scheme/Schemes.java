package dev.ringway.scheme;

import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import java.util.List;

/** The one place that knows every way to place keys by name. */
public final class Schemes {
    private Schemes() {}

    /** Returns the names of Ringway's own algorithms. */
    public static List<String> algorithms() {
        return Placements.NAMES;
    }

    /** Tells a scheme how many replicas are wanted, if it plans them ahead and has not been told. */
    public static Scheme forReplicas(Scheme scheme, int replicas) {
        return scheme.name().equals("slots") && !scheme.options().containsKey("replicas")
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
        throw new PlacementException(
                "unknown algorithm '" + scheme.name() + "'; choose one of " + String.join(", ", algorithms()));
    }
}
