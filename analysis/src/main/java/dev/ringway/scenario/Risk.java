package dev.ringway.scenario;

import dev.ringway.ownership.Ownership;
import dev.ringway.placement.Node;
import dev.ringway.placement.Topology;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What the worst single failure takes with it.
 *
 * @param rack absent if no node has a rack
 */
public record Risk(Loss node, Optional<Loss> rack) {
    /** A node or a rack, and its share of all copies. */
    public record Loss(String name, double share) {}

    public static Risk of(Ownership ownership) {
        Topology topology = ownership.topology();
        Map<String, Double> nodes = new TreeMap<>();
        Map<String, Double> racks = new TreeMap<>();
        for (int index : topology.active()) {
            Node node = topology.node(index);
            nodes.put(node.name(), ownership.share(index));
            if (!node.rack().isEmpty()) {
                racks.merge(node.rack(), ownership.share(index), Double::sum);
            }
        }
        return new Risk(largest(nodes).orElseThrow(), largest(racks));
    }

    private static Optional<Loss> largest(Map<String, Double> shares) {
        return shares.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(entry -> new Loss(entry.getKey(), entry.getValue()));
    }
}
