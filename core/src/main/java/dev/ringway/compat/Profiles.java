package dev.ringway.compat;

import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import java.util.List;

/** The way in to this package. */
public final class Profiles {
    /** The names that {@link #of} knows. */
    public static final List<String> NAMES = List.of();

    private Profiles() {}

    /** Builds the placement that a scheme names. */
    @SuppressWarnings("DoNotCallSuggester")
    public static Placement of(Scheme scheme, Topology nodes) {
        throw new PlacementException("unknown scheme '" + scheme.name() + "'");
    }
}
