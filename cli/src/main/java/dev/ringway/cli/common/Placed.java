package dev.ringway.cli.common;

import dev.ringway.formats.servers.Servers;
import dev.ringway.placement.Placement;

/** A placement, the servers that it was built from, and the replicas that the user asked about. */
public record Placed(Servers servers, Placement placement, int replicas) {
    /** Blames the servers file if it has too few nodes for the replicas. */
    public Placed {
        servers.blaming(() -> {
            placement.requireReplicas(replicas);
            return placement;
        });
    }
}
