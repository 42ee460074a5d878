package dev.ringway.compat;

import dev.ringway.compat.internal.ForeignHash;
import dev.ringway.compat.internal.ForeignHash.Spread;
import dev.ringway.hash.KeyHash;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import dev.ringway.placement.internal.Points;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A profile's placement in the making: its options and nodes, and the warnings so far. Good for one placement. */
final class Draft {
    private static final int MOST_NAMED = 5;

    private final Profile profile;
    private final String name;
    private final ProfileOptions options;
    private final Topology nodes;
    private final List<String> warnings = new ArrayList<>();
    private Topology inService;
    private @Nullable Failover failover;
    private boolean readsTokens;
    private boolean readsRacks;

    /** What every finished placement of a profile holds. */
    record Result(
            Profile profile,
            Scheme scheme,
            Topology nodes,
            KeyHash hash,
            List<String> warnings,
            Topology inService,
            @Nullable Failover failover) {}

    /** An order of stand-ins other than clockwise. See {@link Placement#offerCandidates}. */
    interface Failover {
        boolean offer(long position, IntPredicate taker);
    }

    Draft(Profile profile, Scheme scheme, Topology nodes) {
        this.profile = profile;
        this.name = scheme.name();
        this.options = new ProfileOptions(scheme);
        this.nodes = nodes;
        this.inService = nodes;
    }

    ProfileOptions options() {
        return options;
    }

    Topology nodes() {
        return nodes;
    }

    void warn(String warning) {
        warnings.add(warning);
    }

    /** Warns about some nodes, if there are any. Their names stand for {@code %s}. */
    void warnOf(List<Node> some, String warning) {
        if (!some.isEmpty()) {
            String named = some.stream().limit(MOST_NAMED).map(Node::name).collect(Collectors.joining(", "));
            int more = some.size() - MOST_NAMED;
            warn(warning.replace("%s", more > 0 ? named + " and " + more + " more" : named));
        }
    }

    /** Returns the nodes that have weight, in the order given. */
    List<Node> active() {
        return nodes.nodes().stream().filter(Node::isActive).toList();
    }

    /** Returns a node's weight, and refuses one that the system would not take. */
    int wholeWeight(int index, int most) {
        Node node = nodes.node(index);
        if (node.weight() != (int) node.weight() || node.weight() > most) {
            throw new PlacementException(
                    node, name + " takes whole weights up to " + most + ", and " + node + " has " + node.weightText());
        }
        return (int) node.weight();
    }

    /** Returns the sum of the weights, which these systems keep in 32 bits. */
    int totalWeight() {
        long total = 0;
        for (int index : nodes.active()) {
            total += wholeWeight(index, Integer.MAX_VALUE);
        }
        if (total > Integer.MAX_VALUE) {
            throw new PlacementException(name + " takes weights that add up to " + Integer.MAX_VALUE + " at most");
        }
        return (int) total;
    }

    /** Says that weights play no part, where they differ. {@code when} ends the sentence's subject. */
    void ignoreWeights(String when) {
        if (!nodes.hasEqualWeights()) {
            warn(name + when + " ignores weights. They set the fair shares here, and move no key.");
        }
    }

    /** Points out nodes that were given only a name, where the others are placed by their addresses. */
    void placeByAddress() {
        if (active().stream().anyMatch(node -> !node.address().equals(node.name()))) {
            warnOf(
                    active().stream()
                            .filter(node -> node.address().equals(node.name())
                                    && Address.of(node.address()).port().isEmpty())
                            .toList(),
                    name + " places a node by its address, and the name stands in for that of %s. The real address"
                            + " will give other shares.");
        }
    }

    /** Leaves nodes out of the fair shares. */
    void markDown(Set<String> names) {
        inService = Topology.of(nodes.nodes().stream()
                .map(node -> names.contains(node.name()) ? node.withWeight(0) : node)
                .toList());
    }

    void failOverBy(Failover order) {
        failover = order;
    }

    void readTokens() {
        readsTokens = true;
    }

    void readRacks() {
        readsRacks = true;
    }

    /** Finishes a ring on which a key's replicas are the next distinct nodes. */
    Placement ring(KeyHash hash, Points points) {
        return ring(hash, points, ProfileRing.Replication.CLOCKWISE);
    }

    Placement ring(KeyHash hash, Points points, ProfileRing.Replication replication) {
        Spread spread = hash.withoutHashTags() instanceof ForeignHash foreign ? foreign.spread() : Spread.EVEN;
        if (spread == Spread.NARROW && (points.end(points.count() - 1) >>> 47) != 0) {
            warn("This hash has 15 bits and the ring has 32, so nearly all keys go to " + nodes.node(points.node(0))
                    + ". Choose another hash.");
        } else if (spread == Spread.BUNCHED) {
            warn("This hash puts keys that are short or alike close together, so the shares depend on the keys."
                    + " Measure your own.");
        }
        return new ProfileRing(finish(hash), points, spread == Spread.EVEN, replication);
    }

    /** Refuses or reports whatever the profile did not read. */
    Result finish(KeyHash hash) {
        Scheme scheme = options.finish();
        for (Node node : nodes.nodes()) {
            if (!readsTokens && !node.tokens().isEmpty()) {
                throw new PlacementException(node, name + " cannot honour tokens, and " + node + " has some");
            }
        }
        if (!readsRacks && nodes.nodes().stream().anyMatch(node -> !node.rack().isEmpty())) {
            warn(name + " ignores racks here.");
        }
        return new Result(profile, scheme, nodes, hash, List.copyOf(warnings), inService, failover);
    }
}
