package dev.ringway.formats.map;

import dev.ringway.formats.internal.Numbers;
import dev.ringway.formats.internal.Tree;
import dev.ringway.placement.Node;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Topology;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.core.JsonGenerator;

/** A topology as a JSON list. Fields at their defaults are left out. */
final class NodesJson {
    private NodesJson() {}

    static Topology read(Tree list) {
        try {
            List<Node> nodes = list.items().stream().map(NodesJson::readNode).toList();
            // Only owners that are plain numbers, such as Kafka's partitions, may pass the limit on nodes.
            boolean numbered =
                    IntStream.range(0, nodes.size()).allMatch(i -> nodes.get(i).equals(Node.of(Integer.toString(i))));
            return numbered && !nodes.isEmpty() ? Topology.numbered(nodes.size()) : Topology.of(nodes);
        } catch (PlacementException e) {
            throw list.error(String.valueOf(e.getMessage()));
        }
    }

    private static Node readNode(Tree node) {
        node.allowOnly("name", "address", "weight", "rack", "tokens");
        String name = node.field("name").text();
        List<Long> tokens = node.optional("tokens").map(Tree::items).orElse(List.of()).stream()
                .map(token -> Numbers.token(token.text()).orElseThrow(() -> token.error("a token must fit 64 bits")))
                .toList();
        try {
            return new Node(
                    name,
                    node.optional("address").map(Tree::text).orElse(name),
                    node.optional("weight").map(Tree::number).orElse(1.0),
                    node.optional("rack").map(Tree::text).orElse(""),
                    tokens);
        } catch (PlacementException e) {
            throw node.error(String.valueOf(e.getMessage()));
        }
    }

    static void write(JsonGenerator json, Topology topology) {
        json.writeStartArray();
        for (Node node : topology.nodes()) {
            json.writeStartObject();
            json.writeStringProperty("name", node.name());
            if (!node.address().equals(node.name())) {
                json.writeStringProperty("address", node.address());
            }
            if (node.weight() != 1) {
                json.writeName("weight").writeNumber(node.weightText());
            }
            if (!node.rack().isEmpty()) {
                json.writeStringProperty("rack", node.rack());
            }
            if (!node.tokens().isEmpty()) {
                // As strings, because many JSON readers round numbers above 2^53.
                json.writeArrayPropertyStart("tokens");
                node.tokens().forEach(token -> json.writeString(token.toString()));
                json.writeEndArray();
            }
            json.writeEndObject();
        }
        json.writeEndArray();
    }
}
