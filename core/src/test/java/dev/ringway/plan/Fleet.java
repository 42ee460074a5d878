package dev.ringway.plan;

import dev.ringway.placement.Node;
import dev.ringway.placement.Topology;
import java.util.Random;
import java.util.stream.IntStream;

/** Makes up seeded nodes and changes. */
final class Fleet {
    private final Random random;
    private final int racks;
    private final int mostWeight;
    private int made;

    /** With 0 racks, nodes have none. Weights are whole numbers from 1. */
    Fleet(long seed, int racks, int mostWeight) {
        random = new Random(seed);
        this.racks = racks;
        this.mostWeight = mostWeight;
    }

    /** Returns a new node, in the next rack in turn. */
    Node node() {
        made++;
        return Node.of(random.nextInt(1000) + "-" + made)
                .withRack(racks == 0 ? "" : "rack-" + made % racks)
                .withWeight(1 + random.nextInt(mostWeight));
    }

    Topology nodes(int count) {
        return Topology.of(IntStream.range(0, count).mapToObj(i -> node()).toList());
    }

    /** Makes a join, a leave, a replacement or a change of weight, and keeps the size near {@code size}. */
    Topology change(Topology nodes, int size) {
        Node any = nodes.node(random.nextInt(nodes.size()));
        return switch (random.nextInt(mostWeight == 1 ? 3 : 4)) {
            case 0, 1 -> nodes.size() <= size + random.nextInt(4) ? nodes.with(node()) : nodes.without(any.name());
            case 2 -> nodes.replacing(any.name(), node().withRack(any.rack()).withWeight(any.weight()));
            default -> nodes.withWeight(any.name(), 1 + random.nextInt(mostWeight));
        };
    }
}
