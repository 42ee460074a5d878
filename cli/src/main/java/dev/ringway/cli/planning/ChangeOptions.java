package dev.ringway.cli.planning;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Console;
import dev.ringway.cli.common.NodeEdits;
import dev.ringway.cli.common.Placed;
import dev.ringway.cli.common.PlacementOptions;
import dev.ringway.cli.common.SchemeFlags;
import dev.ringway.compat.Profiles;
import dev.ringway.formats.servers.Servers;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import dev.ringway.scheme.Schemes;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say what changes: the nodes, the scheme or both. */
final class ChangeOptions {
    @Option(
            names = "--to",
            paramLabel = "FILE",
            description = "The servers after the change. A map or another system's config also gives the placement.")
    @Nullable
    Path to;

    @Option(names = "--to-pool", paramLabel = "NAME", description = "The pool after the change (default: --pool).")
    @Nullable
    String pool;

    @Mixin
    NodeEdits edits = new NodeEdits();

    @Option(names = "--to-count", paramLabel = "N", description = "The partitions or buckets after the change.")
    @Nullable
    String count;

    @Option(names = "--to-like", paramLabel = "PROFILE", description = "Change to another system's placement.")
    @Nullable
    String like;

    @Option(names = "--to-algorithm", paramLabel = "NAME", description = "Change to one of Ringway's algorithms.")
    @Nullable
    String algorithm;

    @Option(names = "--to-option", paramLabel = "NAME=VALUE", description = "An option after the change.")
    Map<String, String> options = new LinkedHashMap<>();

    /** Returns the placement after the change. A file that says how to place keys stands as it is; a list follows on. */
    Placed apply(Console console, PlacementOptions placement, Placed before) {
        Optional<String> otherScheme = SchemeFlags.name("--to-", like, algorithm);
        boolean otherServers = to != null || pool != null;
        if (!otherServers && edits.isEmpty() && count == null && otherScheme.isEmpty() && options.isEmpty()) {
            throw CommandFailure.badInput("name a change with --add, --remove, --weight or --to");
        }
        Servers servers = otherServers ? placement.readOther(console, to, pool) : before.servers();
        Placement after = servers.blaming(() -> {
            Placement base = otherServers ? base(before, servers) : before.placement();
            String name = otherScheme.orElse(base.scheme().name());
            Map<String, String> changed = changedOptions(name, before.replicas());
            Topology nodes = nodes(servers, base.scheme(), name, changed);
            if (!name.equals(base.scheme().name())) {
                return Schemes.place(Schemes.forReplicas(new Scheme(name, changed), before.replicas()), nodes);
            }
            Placement followed = base.with(nodes);
            Scheme scheme = overlay(followed.scheme(), changed);
            return scheme.equals(followed.scheme()) ? followed : Schemes.place(scheme, followed.topology());
        });
        return new Placed(servers, after, before.replicas());
    }

    List<String> warnings(Placed before) {
        return edits.warnings(before.placement().topology());
    }

    private static Placement base(Placed before, Servers servers) {
        if (servers.map().isPresent()) {
            return servers.map().get().placement();
        }
        Scheme current = before.placement().scheme();
        // Flags that set aside the first file's profile set aside the second's too.
        boolean setAside = before.servers()
                .scheme()
                .filter(own -> !own.name().equals(current.name()))
                .isPresent();
        if (servers.scheme().isEmpty() || setAside) {
            return before.placement();
        }
        // What no file of the profile can say, such as a replication factor, carries over.
        Scheme own = servers.scheme().get();
        boolean sameProfile = own.name().equals(current.name()) && Profiles.NAMES.contains(own.name());
        return Schemes.place(
                sameProfile ? overlay(current, own.options()) : Schemes.forReplicas(own, before.replicas()),
                servers.topology());
    }

    private Map<String, String> changedOptions(String scheme, int replicas) {
        Map<String, String> changed = new HashMap<>(options);
        if (count != null) {
            changed.put(
                    Profiles.countOption(scheme)
                            .orElseThrow(() -> CommandFailure.badInput("--to-count is for partitions and buckets;"
                                    + " change the nodes of " + scheme + " with --add, --remove or --to")),
                    count);
        }
        String factor = Integer.toString(replicas);
        if (!changed.getOrDefault("replication_factor", factor).equals(factor)) {
            throw CommandFailure.badInput("both sides of a plan have the same number of copies, here " + replicas
                    + "; set it with --replicas, not with --to-option replication_factor");
        }
        return changed;
    }

    private Topology nodes(Servers servers, Scheme from, String name, Map<String, String> changed) {
        Topology given = servers.nodesFor(from);
        if (Profiles.countOption(name).filter(changed::containsKey).isPresent()) {
            if (!edits.isEmpty() || !Profiles.isNumbered(given)) {
                throw CommandFailure.badInput(
                        "give either a new count, for owners that are numbers, or a change of nodes");
            }
            return Profiles.numberedOwners(new Scheme(name, changed)).orElseThrow();
        }
        if (given.size() > Topology.MAX_NODES && !edits.isEmpty()) {
            throw CommandFailure.badInput("the owners here are numbers; give a new count with --to-count, or for Redis"
                    + " Cluster give --servers the output of redis-cli cluster nodes");
        }
        boolean writtenForTheChange = to != null && servers.scheme().isEmpty();
        return edits.apply(writtenForTheChange ? given : Profiles.carryOver(given, from, name));
    }

    private static Scheme overlay(Scheme scheme, Map<String, String> changed) {
        Map<String, String> all = new HashMap<>(scheme.options());
        all.putAll(changed);
        return new Scheme(scheme.name(), all);
    }
}
