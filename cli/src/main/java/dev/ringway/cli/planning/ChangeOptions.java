package dev.ringway.cli.planning;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Console;
import dev.ringway.cli.common.NodeEdits;
import dev.ringway.cli.common.Placed;
import dev.ringway.cli.common.PlacementOptions;
import dev.ringway.formats.servers.Servers;
import dev.ringway.placement.Placement;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say what changes. */
final class ChangeOptions {
    @Option(names = "--to", paramLabel = "FILE", description = "The servers after the change.")
    @Nullable
    Path to;

    @Mixin
    NodeEdits edits = new NodeEdits();

    /** Returns the placement after the change. A map in {@code --to} stands as it is; a list follows on. */
    Placed apply(Console console, PlacementOptions options, Placed before) {
        if (to == null && edits.isEmpty()) {
            throw CommandFailure.badInput("name a change with --add, --remove, --weight or --to");
        }
        Servers servers = to == null ? before.servers() : options.read(console, to);
        Placement base = servers.map().map(map -> map.placement()).orElse(before.placement());
        Placement after = servers.blaming(() -> base.with(edits.apply(servers.topology())));
        return new Placed(servers, after, before.replicas());
    }

    List<String> warnings(Placed before) {
        return edits.warnings(before.placement().topology());
    }
}
