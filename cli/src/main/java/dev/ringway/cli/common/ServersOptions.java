package dev.ringway.cli.common;

import dev.ringway.compat.Profiles;
import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import dev.ringway.formats.servers.Servers;
import dev.ringway.formats.servers.ServersFile;
import dev.ringway.hash.KeyHash;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import dev.ringway.scheme.Schemes;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that make a placement of a servers file, or of numbered owners. */
public class ServersOptions {
    @Option(
            names = "--servers",
            paramLabel = "FILE",
            description = "One name or host:port a line; a CSV with any of name, address, weight, rack and tokens;"
                    + " a Ringway map; nutcracker.yml; an nginx or HAProxy config; or the output of redis-cli cluster"
                    + " nodes or of nodetool ring.")
    @Nullable
    Path servers;

    @Option(
            names = "--pool",
            paramLabel = "NAME",
            description = "The pool, upstream, backend or data centre, where a file has several.")
    @Nullable
    String pool;

    @Option(
            names = "--replicas",
            paramLabel = "N",
            description = "Copies of each key (default: as many as the placement keeps, or 1).")
    @Nullable
    Integer replicas;

    @Mixin
    SchemeFlags flags = new SchemeFlags();

    public Placed load(Console console) {
        if (replicas != null && replicas < 1) {
            throw CommandFailure.badInput("--replicas is " + replicas + "; it must be 1 or more");
        }
        Servers read = given(console).orElseGet(this::numbered);
        Scheme scheme = flags.resolve(read.scheme());
        Placement placement = read.placement(replicas == null ? scheme : Schemes.forReplicas(scheme, replicas));
        return new Placed(read, placement, replicas == null ? placement.defaultReplicas() : replicas);
    }

    /** Returns the hash whose positions are to be printed in place of owners, if the flags ask for that. */
    public Optional<KeyHash> tokenOutput(Console console) {
        return flags.options.containsKey("output") && "token".equalsIgnoreCase(flags.options.get("output"))
                ? Profiles.tokenOutput(flags.resolve(given(console).flatMap(Servers::scheme)))
                : Optional.empty();
    }

    /** Reads other servers, by default from the file of {@code --servers} and the pool of {@code --pool}. */
    public Servers readOther(Console console, @Nullable Path path, @Nullable String otherPool) {
        Path source = path != null ? path : servers;
        if (source == null) {
            throw CommandFailure.badInput("name the file that has the pool");
        }
        return read(console, TextFile.read(source), otherPool != null ? otherPool : pool, otherPool != null);
    }

    Optional<Servers> given(Console console) {
        if (servers == null) {
            return Optional.empty();
        }
        TextFile file = TextFile.read(servers);
        return flags.like != null && ServersFile.isBareHeader(file)
                ? Optional.empty()
                : Optional.of(read(console, file, pool, true));
    }

    private static Servers read(Console console, TextFile file, @Nullable String pool, boolean expectsPools) {
        Servers read = ServersFile.parse(file, Optional.ofNullable(pool));
        read.warnings().forEach(console::warn);
        if (pool != null
                && expectsPools
                && (read.scheme().isEmpty() || read.map().isPresent())) {
            console.warn(file.name() + " has no pools, so all its servers count");
        }
        return read;
    }

    private Servers numbered() {
        Scheme scheme = flags.resolve(Optional.empty());
        Optional<Topology> owners = flags.like == null ? Optional.empty() : Profiles.numberedOwners(scheme);
        if (owners.isEmpty()) {
            throw servers == null
                    ? CommandFailure.badInput("name the servers with --servers FILE")
                    : new InputException(servers.toString(), 1, "the file lists no servers");
        }
        return Servers.of("--like " + scheme.name(), owners.get());
    }
}
