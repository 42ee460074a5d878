package dev.ringway.compat;

import dev.ringway.compat.internal.Murmur;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import dev.ringway.placement.internal.Points;
import java.util.List;

/** Cassandra's Murmur3Partitioner and replication strategies, in one data centre. */
final class Cassandra implements Profile {
    private static final String BY_RACK = "NetworkTopologyStrategy";
    private static final int MOST_TOKENS = 1536;

    /**
     * The options.
     *
     * @param standIns how many tokens to make up, for each unit of weight, for a node that has none
     */
    record Settings(boolean printsTokens, boolean acrossRacks, int factor, int standIns) {
        static Settings read(ProfileOptions options) {
            Settings settings = new Settings(
                    options.has("output")
                            && options.choice("output", "replicas", "token").equals("token"),
                    options.choice("strategy", BY_RACK, "SimpleStrategy").equals(BY_RACK),
                    options.number("replication_factor", 1, 1, Topology.MAX_NODES),
                    options.has("num_tokens") ? options.number("num_tokens", 1, 1, MOST_TOKENS) : 0);
            if (!options.text("datacenter", "").isEmpty() && !settings.acrossRacks) {
                throw options.refusal("strategy", BY_RACK + " for one data centre of several");
            }
            return settings;
        }
    }

    @Override
    public Placement place(Draft draft) {
        Settings settings = Settings.read(draft.options());
        if (settings.printsTokens) {
            throw new PlacementException("output=token gives keys' tokens and no owners; only locate takes it");
        }
        if (settings.acrossRacks) {
            draft.readRacks();
            requireRacks(draft.active());
        }
        if (settings.factor > draft.nodes().activeCount()) {
            draft.warn("replication_factor is " + settings.factor + ", but there are only "
                    + draft.nodes().activeCount() + " nodes to hold a copy.");
        }
        return draft.ring(
                Murmur.CASSANDRA,
                points(draft, settings.standIns),
                new ProfileRing.Replication(settings.factor, Integer.MAX_VALUE, settings.acrossRacks));
    }

    /** A newcomer without tokens gets stand-ins, as many as the others have. Where there is one rack, it joins that. */
    @Override
    public Placement follow(Placement before, Topology next) {
        Topology old = before.topology();
        List<Node> holders = old.nodes().stream().filter(Node::isActive).toList();
        String onlyRack = old.racks().count() == 1 ? holders.get(0).rack() : "";
        Topology nodes = Topology.of(next.nodes().stream()
                .map(node -> inherit(node, old.contains(node.name()) ? old.node(node.name()) : node, onlyRack))
                .toList());
        Scheme scheme = before.scheme();
        if (!scheme.options().containsKey("num_tokens")
                && nodes.nodes().stream()
                        .anyMatch(node -> node.isActive() && node.tokens().isEmpty())) {
            double usual = holders.stream()
                    .mapToDouble(node -> node.tokens().size() / node.weight())
                    .average()
                    .orElseThrow();
            scheme = scheme.with("num_tokens", Math.min(MOST_TOKENS, Math.max(1, Math.round(usual))));
        }
        Draft draft = new Draft(this, scheme, nodes);
        draft.warnOf(
                draft.active().stream()
                        .filter(node -> !node.tokens().isEmpty() && old.contains(node.name()))
                        .filter(node -> old.node(node.name()).weight() != node.weight())
                        .filter(node -> old.node(node.name()).tokens().equals(node.tokens()))
                        .toList(),
                "Cassandra has no weights. That of %s sets its fair share, and moves no key.");
        return place(draft);
    }

    private static Node inherit(Node node, Node earlier, String onlyRack) {
        String rack = earlier.rack().isEmpty() ? onlyRack : earlier.rack();
        return new Node(
                node.name(),
                node.address(),
                node.weight(),
                node.rack().isEmpty() ? rack : node.rack(),
                node.tokens().isEmpty() ? earlier.tokens() : node.tokens());
    }

    private static void requireRacks(List<Node> nodes) {
        boolean any = nodes.stream().anyMatch(node -> !node.rack().isEmpty());
        for (Node node : nodes) {
            if (any && node.rack().isEmpty()) {
                throw new PlacementException(node, BY_RACK + " places copies by rack, and " + node + " has none");
            }
        }
    }

    private static Points points(Draft draft, int standIns) {
        draft.readTokens();
        Points.Builder builder = new Points.Builder(draft.active().stream()
                .mapToLong(node -> tokenCount(node, standIns))
                .sum());
        for (int index : draft.nodes().active()) {
            Node node = draft.nodes().node(index);
            for (int i = 0; i < tokenCount(node, standIns); i++) {
                builder.add(
                        node.tokens().isEmpty()
                                ? Murmur.CASSANDRA.hash(node + "#" + i)
                                : node.tokens().get(i),
                        index);
            }
        }
        draft.warnOf(
                draft.active().stream().filter(node -> node.tokens().isEmpty()).toList(),
                "The tokens of %s are random stand-ins. Cassandra picks its own when a node joins, so the real"
                        + " shares and owners will differ.");
        Points points = builder.build();
        for (int point = 1; point < points.count(); point++) {
            if (points.end(point) == points.end(point - 1) && points.node(point) != points.node(point - 1)) {
                Node second = draft.nodes().node(points.node(point));
                throw new PlacementException(
                        second,
                        draft.nodes().node(points.node(point - 1)) + " and " + second + " both have the token "
                                + points.end(point));
            }
        }
        return points;
    }

    private static long tokenCount(Node node, int standIns) {
        if (node.tokens().isEmpty() && standIns == 0) {
            throw new PlacementException(
                    node,
                    "cassandra places keys by tokens, and " + node + " has none; read the output of nodetool ring, or"
                            + " set num_tokens to try random ones");
        }
        return node.tokens().isEmpty()
                ? Math.max(1, Math.round(node.weight() * standIns))
                : node.tokens().size();
    }
}
