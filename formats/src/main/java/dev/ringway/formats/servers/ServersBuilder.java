package dev.ringway.formats.servers;

import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import dev.ringway.placement.Node;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Collects the nodes that a reader finds, and turns each refusal into an error with its line. */
final class ServersBuilder {
    private final TextFile file;
    private final List<Node> nodes = new ArrayList<>();
    private final Map<String, Integer> lines = new HashMap<>();
    private final List<String> warnings = new ArrayList<>();
    private int lastLine = 1;

    ServersBuilder(TextFile file) {
        this.file = file;
    }

    void add(int line, Supplier<Node> maker) {
        try {
            Topology.requireWithinLimit(nodes.size() + 1);
            Node node = maker.get();
            Integer first = lines.putIfAbsent(node.name(), line);
            if (first != null) {
                throw file.error(line, "the name " + node.name() + " is repeated; it is first on line " + first);
            }
            nodes.add(node);
            lastLine = line;
        } catch (PlacementException e) {
            throw file.error(line, String.valueOf(e.getMessage()));
        }
    }

    void warn(int line, String warning) {
        warnings.add(InputException.printable(file.name() + ":" + line + ": " + warning));
    }

    Servers build(Optional<Scheme> scheme) {
        if (nodes.isEmpty()) {
            throw file.error(1, file.text().isBlank() ? "the file is empty" : "the file lists no servers");
        }
        try {
            return new Servers(
                    file.name(),
                    Topology.of(nodes),
                    scheme,
                    Optional.empty(),
                    Map.copyOf(lines),
                    List.copyOf(warnings));
        } catch (PlacementException e) {
            throw file.error(lastLine, String.valueOf(e.getMessage()));
        }
    }
}
