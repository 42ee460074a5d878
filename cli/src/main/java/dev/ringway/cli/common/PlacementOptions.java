package dev.ringway.cli.common;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.formats.servers.Servers;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that give a command its placement, from a file or from a cluster's live map. */
public final class PlacementOptions extends ServersOptions {
    @Option(names = "--map", paramLabel = "WHERE", description = "The live map, in place of --servers. " + Homes.WHERE)
    @Nullable
    String map;

    @Mixin
    Homes homes = new Homes();

    @Override
    Optional<Servers> given(Console console) {
        if (map == null) {
            return super.given(console);
        }
        if (servers != null) {
            throw CommandFailure.badInput("give --servers or --map, not both");
        }
        ClusterMap live = homes.read(map);
        if (live.handover().isPresent()) {
            console.warn("a change is under way; this shows the placement before it");
        }
        return Optional.of(Servers.of(map, live));
    }
}
