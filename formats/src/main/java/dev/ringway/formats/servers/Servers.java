package dev.ringway.formats.servers;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.compat.Profiles;
import dev.ringway.formats.InputException;
import dev.ringway.formats.internal.NodeList;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import dev.ringway.scheme.Schemes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What a servers file says.
 *
 * @param scheme how to place keys, if the file says
 * @param map the whole map, if the file is one
 * @param lines the line of each node, by name, where it is known
 * @param warnings what was passed over, each with its place
 */
public record Servers(
        String file,
        Topology topology,
        Optional<Scheme> scheme,
        Optional<ClusterMap> map,
        Map<String, Integer> lines,
        List<String> warnings) {

    /** Returns the servers of a map that came from {@code source}. */
    public static Servers of(String source, ClusterMap map) {
        return new Servers(
                source,
                map.placement().topology(),
                Optional.of(map.placement().scheme()),
                Optional.of(map),
                Map.of(),
                List.of());
    }

    /** Returns nodes that came from {@code source}, with nothing said of how to place keys. */
    public static Servers of(String source, Topology nodes) {
        return new Servers(source, nodes, Optional.empty(), Optional.empty(), Map.of(), List.of());
    }

    static Servers of(NodeList nodes, Optional<Scheme> scheme) {
        return new Servers(nodes.file(), nodes.topology(), scheme, Optional.empty(), nodes.lines(), nodes.warnings());
    }

    /** Returns the placement that the file describes, which for a plain list or table is the default ring. */
    public Placement placement() {
        return placement(scheme.orElse(Scheme.of("ring")));
    }

    /** Places keys on these servers by a scheme. Throws an {@link InputException} if that cannot be, or a map has another. */
    public Placement placement(Scheme wanted) {
        if (map.isEmpty()) {
            return blaming(() -> Schemes.place(wanted, nodesFor(wanted)));
        }
        Placement stored = map.get().placement();
        if (!stored.scheme().equals(wanted)) {
            throw new InputException(
                    file, "the map places keys by " + stored.scheme() + "; leave out the options that differ");
        }
        return stored;
    }

    /** Returns the nodes as they suit a scheme, which may be another than the file's. */
    public Topology nodesFor(Scheme other) {
        return scheme.map(own -> Profiles.carryOver(topology, own, other.name()))
                .orElse(topology);
    }

    /** Runs a step on these servers, and blames its refusal on this file and the line of the node at fault. */
    public <T> T blaming(Supplier<T> step) {
        return NodeList.blaming(file, lines, step);
    }
}
