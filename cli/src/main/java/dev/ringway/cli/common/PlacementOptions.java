package dev.ringway.cli.common;

import dev.ringway.formats.InputException;
import dev.ringway.formats.servers.Servers;
import dev.ringway.formats.servers.ServersFile;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Scheme;
import dev.ringway.scheme.Schemes;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that give a command its placement. */
public final class PlacementOptions {
    @Option(
            names = "--servers",
            paramLabel = "FILE",
            description = "One name or host:port a line; a CSV with any of name, address, weight, rack and tokens;"
                    + " or a Ringway map.")
    @Nullable
    Path servers;

    @Option(names = "--replicas", paramLabel = "N", description = "Copies of each key (default: 1).")
    @Nullable
    Integer replicas;

    @Mixin
    SchemeFlags flags = new SchemeFlags();

    public Placed load(Console console) {
        if (servers == null) {
            throw CommandFailure.badInput("name the servers with --servers FILE");
        }
        if (replicas != null && replicas < 1) {
            throw CommandFailure.badInput("--replicas is " + replicas + "; it must be 1 or more");
        }
        Servers read = read(console, servers);
        Scheme scheme = flags.resolve(read.scheme());
        Placement placement = place(read, replicas == null ? scheme : Schemes.forReplicas(scheme, replicas));
        return new Placed(read, placement, replicas == null ? placement.defaultReplicas() : replicas);
    }

    /** Reads a servers file, and prints its warnings. */
    public Servers read(Console console, Path path) {
        Servers read = ServersFile.read(path);
        read.warnings().forEach(console::warn);
        return read;
    }

    private static Placement place(Servers servers, Scheme scheme) {
        if (servers.map().isEmpty()) {
            return servers.blaming(() -> Schemes.place(scheme, servers.topology()));
        }
        Placement stored = servers.map().get().placement();
        if (!stored.scheme().equals(scheme)) {
            throw new InputException(
                    servers.file(), "the map places keys by " + stored.scheme() + "; leave out the flags that differ");
        }
        return stored;
    }
}
