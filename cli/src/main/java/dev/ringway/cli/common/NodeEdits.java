package dev.ringway.cli.common;

import dev.ringway.formats.InputException;
import dev.ringway.formats.internal.Numbers;
import dev.ringway.formats.servers.RackNames;
import dev.ringway.placement.Node;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Topology;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The flags that edit a topology. They make one change, so their order does not matter. */
public final class NodeEdits {
    @Option(names = "--add", paramLabel = "NAME", description = "Add a node, of weight 1 unless --weight says more.")
    List<String> added = new ArrayList<>();

    @Option(names = "--remove", paramLabel = "NAME", description = "Remove a node.")
    List<String> removed = new ArrayList<>();

    @Option(names = "--weight", paramLabel = "NAME=W", description = "Set the weight of a node, old or new.")
    List<String> weights = new ArrayList<>();

    @Option(names = "--rack", paramLabel = "NAME=RACK", description = "Set the rack of a node, old or new.")
    List<String> racks = new ArrayList<>();

    @Option(names = "--address", paramLabel = "NAME=ADDRESS", description = "Set the address of a node, old or new.")
    List<String> addresses = new ArrayList<>();

    @Option(
            names = "--tokens",
            paramLabel = "NAME=T,T…",
            description = "Set the tokens of a node, old or new, on a ring or in Cassandra.")
    List<String> tokens = new ArrayList<>();

    public boolean isEmpty() {
        return Stream.of(added, removed, weights, racks, addresses, tokens).allMatch(List::isEmpty);
    }

    /** Returns the edited topology, or throws a {@link PlacementException} that names the flag at fault. */
    public Topology apply(Topology topology) {
        if (isEmpty()) {
            return topology;
        }
        Map<String, Node> nodes = new LinkedHashMap<>();
        topology.nodes().forEach(node -> nodes.put(node.name(), node));
        for (String name : removed) {
            nodes.remove(known(nodes, "--remove", name).name());
        }
        for (String name : added) {
            if (name.contains(",")) {
                throw CommandFailure.badInput("--add takes one node, and " + InputException.quote(name)
                        + " could be several; repeat --add, or list the nodes in a file for --to");
            }
            Node taken = nodes.putIfAbsent(name.strip(), Node.of(name.strip()));
            if (taken != null) {
                throw new PlacementException(taken, "--add: there is already a node named " + taken);
            }
        }
        set(nodes, "--weight", weights, (node, value) -> node.withWeight(weight(value)));
        RackNames spellings = new RackNames();
        topology.nodes().forEach(node -> spellings.know(node.rack(), "of " + node));
        set(nodes, "--rack", racks, (node, rack) -> {
            spellings.check(rack, "of " + node);
            return node.withRack(rack);
        });
        set(nodes, "--tokens", tokens, (node, value) -> node.withTokens(tokens(value)));
        set(nodes, "--address", addresses, Node::withAddress);
        if (nodes.isEmpty()) {
            throw new PlacementException("--remove would leave no nodes");
        }
        return Topology.of(nodes.values());
    }

    /** Warns where a newcomer's default weight is unlike the others'. */
    public List<String> warnings(Topology before) {
        if (before.nodes().stream().anyMatch(node -> node.weight() == 1)) {
            return List.of();
        }
        return added.stream()
                .filter(name -> weights.stream().noneMatch(setting -> setting.startsWith(name + "=")))
                .map(name -> name + " has weight 1, unlike any other node. Set it with --weight " + name + "=W.")
                .toList();
    }

    private static void set(
            Map<String, Node> nodes, String flag, List<String> settings, BiFunction<Node, String, Node> edit) {
        for (String setting : settings) {
            int equals = setting.lastIndexOf('=');
            if (equals < 0) {
                throw CommandFailure.badInput(flag + " takes NAME=VALUE, not " + InputException.quote(setting));
            }
            Node node = known(nodes, flag, setting.substring(0, equals));
            nodes.put(
                    node.name(), edit.apply(node, setting.substring(equals + 1).strip()));
        }
    }

    private static double weight(String text) {
        return Numbers.decimal(text)
                .orElseThrow(() -> CommandFailure.badInput(
                        "--weight: " + InputException.quote(text) + " is not a number of 0 or more"));
    }

    private static long[] tokens(String text) {
        return Stream.of(text.split("[,\\s]+", -1))
                .mapToLong(token -> Numbers.token(token)
                        .orElseThrow(() -> CommandFailure.badInput(
                                "--tokens: " + InputException.quote(token) + " is not a whole number of 64 bits")))
                .toArray();
    }

    private static Node known(Map<String, Node> nodes, String flag, String name) {
        Node node = nodes.get(name.strip());
        if (node == null) {
            String hint = nodes.values().stream()
                    .filter(other -> other.name().equalsIgnoreCase(name)
                            || other.address().equals(name))
                    .map(other -> "; did you mean " + other + "?")
                    .findFirst()
                    .orElse("");
            throw new PlacementException(flag + ": there is no node named " + name + hint);
        }
        return node;
    }
}
