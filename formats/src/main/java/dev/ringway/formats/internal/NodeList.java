package dev.ringway.formats.internal;

import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import dev.ringway.placement.Node;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Topology;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Collects the nodes that a reader finds, and turns each refusal into an error with its line. */
public final class NodeList {
    private final TextFile file;
    private final List<Node> nodes = new ArrayList<>();
    private final Map<String, Integer> lines = new HashMap<>();
    private final List<String> warnings = new ArrayList<>();
    private int lastLine = 1;

    public NodeList(TextFile file) {
        this.file = file;
    }

    /** Runs a step, and blames its refusal on a file and on the line of the node at fault. */
    public static <T> T blaming(String file, Map<String, Integer> lines, Supplier<T> step) {
        try {
            return step.get();
        } catch (PlacementException e) {
            String cause = String.valueOf(e.getMessage());
            throw e.node()
                    .map(lines::get)
                    .map(line -> new InputException(file, line, cause))
                    .orElseGet(() -> new InputException(file, cause));
        }
    }

    public void add(int line, Supplier<Node> maker) {
        try {
            Topology.requireWithinLimit(nodes.size() + 1);
            Node node = maker.get();
            Integer first = lines.putIfAbsent(node.name(), line);
            if (first != null) {
                throw file.error(line, "the name " + node.name() + " is repeated; it is first on line " + first);
            }
            if (!Normalizer.isNormalized(node.name(), Normalizer.Form.NFC)) {
                warn(
                        line,
                        node
                                + " has an accent stored apart from its letter, so it is placed unlike the same name as typed");
            }
            nodes.add(node);
            lastLine = line;
        } catch (PlacementException e) {
            throw file.error(line, String.valueOf(e.getMessage()));
        }
    }

    public void warn(int line, String warning) {
        warnings.add(InputException.printable(file.name() + ":" + line + ": " + warning));
    }

    public String file() {
        return file.name();
    }

    /** Throws an {@link InputException} if there is no node with weight. */
    public Topology topology() {
        if (nodes.isEmpty()) {
            throw file.error(1, file.text().isBlank() ? "the file is empty" : "the file lists no servers");
        }
        try {
            return Topology.of(nodes);
        } catch (PlacementException e) {
            throw file.error(lastLine, String.valueOf(e.getMessage()));
        }
    }

    /** Returns the line of each node, by name. */
    public Map<String, Integer> lines() {
        return Map.copyOf(lines);
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }
}
