package dev.ringway.scenario;

import dev.ringway.ownership.FairShares;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Topology;
import dev.ringway.scenario.workload.Workload;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** What every scenario starts from: the user's placement, copies and requests, and the seed of all chance. */
public record Setting(Placement placement, int replicas, Workload workload, long seed) {
    private static final double WORTH_NAMING = 0.25;
    private static final int MOST_HOT_KEYS = 20;

    /**
     * A key with many requests.
     *
     * @param load what it alone puts on each of its replicas, over the fair share of the heaviest node. Above 1, no
     *     placement can give an even result
     */
    public record HotKey(String key, double share, double load) {}

    public Setting {
        placement.requireReplicas(replicas);
        if (placement.topology().size() > Topology.MAX_NODES) {
            throw new PlacementException(
                    "a simulation takes up to " + Topology.MAX_NODES + " nodes, and here the owners are "
                            + placement.topology().size() + " numbers; give the servers that hold them");
        }
    }

    public Topology topology() {
        return placement.inService();
    }

    /** Returns the hottest keys that alone take a quarter of a node's fair share or more. */
    public List<HotKey> hotKeys() {
        double room = Arrays.stream(FairShares.byWeight(topology())).max().orElseThrow() * replicas;
        return workload.keysAbove(room * WORTH_NAMING).stream()
                .limit(MOST_HOT_KEYS)
                .map(key -> new HotKey(key.text(), key.share(), key.share() / room))
                .toList();
    }

    /**
     * Returns the user's nodes as any of Ringway's algorithms takes them, in the same order: without tokens, and with
     * weights scaled to a mean of 1, so that "256 points" means 256 for the average node.
     */
    Topology plainNodes() {
        double[] shares = FairShares.byWeight(topology());
        boolean equal = topology().hasEqualWeights();
        return mapNodes(topology(), index -> {
            Node node = topology().node(index);
            double weight =
                    equal ? 1 : Math.max(1e-6, shares[index] * topology().activeCount());
            return node.withTokens().withWeight(node.isActive() ? weight : 0);
        });
    }

    static Topology mapNodes(Topology topology, IntFunction<Node> byIndex) {
        return Topology.of(IntStream.range(0, topology.size()).mapToObj(byIndex).toList());
    }
}
