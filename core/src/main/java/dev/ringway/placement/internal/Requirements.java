package dev.ringway.placement.internal;

import dev.ringway.placement.Node;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Topology;

/** Refusals of what an algorithm cannot honour, so that it is never ignored. */
public final class Requirements {
    private Requirements() {}

    /** Refuses tokens, which only a ring has, and more nodes than a placement may have. */
    public static void noTokens(String algorithm, Topology topology) {
        Topology.requireWithinLimit(topology.size());
        for (Node node : topology.nodes()) {
            if (!node.tokens().isEmpty()) {
                throw new PlacementException(
                        node, algorithm + " cannot honour tokens, and " + node + " has some; use ring");
            }
        }
    }

    /** Refuses unequal weights. A weight of 0 is honoured by leaving the node out. */
    public static void equalWeights(String algorithm, Topology topology) {
        Node first = topology.node(topology.active()[0]);
        for (Node node : topology.nodes()) {
            if (node.isActive() && node.weight() != first.weight()) {
                throw new PlacementException(
                        node,
                        algorithm + " cannot honour weights, and " + node + " has " + node.weightText() + " where "
                                + first + " has " + first.weightText() + "; use ring, rendezvous or maglev");
            }
        }
    }

    /** Refuses more replicas than there are nodes with weight. */
    public static void enoughNodes(Topology topology, int replicas) {
        if (replicas > topology.activeCount()) {
            throw new PlacementException(replicas + " replicas need " + replicas + " nodes, but only "
                    + topology.activeCount() + " can hold keys");
        }
    }
}
