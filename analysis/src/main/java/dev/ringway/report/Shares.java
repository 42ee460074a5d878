package dev.ringway.report;

import static dev.ringway.report.page.Words.count;
import static dev.ringway.report.page.Words.list;
import static dev.ringway.report.page.Words.percent;
import static dev.ringway.report.page.Words.times;

import dev.ringway.ownership.Balance;
import dev.ringway.ownership.Basis;
import dev.ringway.ownership.FairShares;
import dev.ringway.ownership.Ownership;
import dev.ringway.placement.Node;
import dev.ringway.placement.Topology;
import dev.ringway.report.page.Block;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.core.JsonGenerator;

/** What every report says of one placement's shares. */
final class Shares {
    private static final double NOTICEABLE = 1.0005;

    private Shares() {}

    static void writeProperties(JsonGenerator json, Ownership ownership) {
        Json.scheme(json, ownership.placement().scheme());
        json.writeNumberProperty("replicas", ownership.replicas());
        Json.basis(json, ownership.basis());
        Json.objects(json, "nodes", indexes(ownership.topology()), index -> {
            Node node = ownership.topology().node(index);
            json.writeStringProperty("name", node.name());
            json.writeStringProperty("address", node.address());
            json.writeName("weight").writeNumber(node.weightText());
            if (!node.rack().isEmpty()) {
                json.writeStringProperty("rack", node.rack());
            }
            json.writeNumberProperty("share", ownership.share(index));
            json.writeNumberProperty("owner_share", ownership.ownerShare(index));
            json.writeNumberProperty("fair_share", ownership.fairShare(index));
            json.writeNumberProperty("allowed_share", ownership.allowedShare(index));
        });
        Balance balance = ownership.balance();
        json.writeNumberProperty("max_over_mean", balance.maxOverMean());
        json.writeNumberProperty("min_over_mean", balance.minOverMean());
        json.writeNumberProperty("stddev_over_mean", balance.stddevOverMean());
        json.writeNumberProperty(
                "max_over_allowed", ownership.balanceWithinRacks().maxOverMean());
    }

    static List<Integer> indexes(Topology topology) {
        return IntStream.range(0, topology.size()).boxed().toList();
    }

    /** Returns the node's share over its fair share, or 0 if it should hold nothing. */
    static double load(Ownership ownership, int index) {
        return ownership.fairShare(index) == 0 ? 0 : ownership.share(index) / ownership.fairShare(index);
    }

    static String unit(Ownership ownership) {
        return ownership.replicas() == 1 ? "keys" : "copies";
    }

    static String method(Ownership ownership) {
        String copies = ownership.replicas() == 1 ? "" : count(ownership.replicas(), "copy") + " of each key. ";
        return copies
                + switch (ownership.basis().kind()) {
                    case EXACT -> "Shares are exact.";
                    case SAMPLE ->
                        "Shares are from a seeded sample of "
                                + count(ownership.basis().keys(), "key") + ".";
                    case KEYS -> "Shares are of your " + count(ownership.basis().keys(), "key") + ", by their weights.";
                };
    }

    /** The columns that describe a node: its name, and its rack and weight where any node has one. */
    record NodeColumns(boolean racks, boolean weights) {
        static NodeColumns of(List<Node> nodes) {
            return new NodeColumns(
                    nodes.stream().anyMatch(node -> !node.rack().isEmpty()),
                    nodes.stream().anyMatch(node -> node.weight() != 1));
        }

        List<Block.Column> headings(String... numbers) {
            return select(
                    Block.Column.text("node"),
                    Block.Column.text("rack"),
                    Block.Column.number("weight"),
                    List.of(numbers).stream().map(Block.Column::number).toList());
        }

        List<String> cells(Node node, String... numbers) {
            return select(node.name(), node.rack(), node.weightText(), List.of(numbers));
        }

        private <T> List<T> select(T name, T rack, T weight, List<T> rest) {
            List<T> all = new ArrayList<>(List.of(name));
            all.addAll(racks ? List.of(rack) : List.of());
            all.addAll(weights ? List.of(weight) : List.of());
            all.addAll(rest);
            return all;
        }
    }

    static List<String> warnings(Ownership ownership) {
        Topology topology = ownership.topology();
        List<String> warnings = new ArrayList<>(ownership.placement().warnings());
        List<Node> empty = indexes(topology).stream()
                .filter(index -> ownership.fairShare(index) > 0 && ownership.share(index) == 0)
                .map(topology::node)
                .toList();
        if (!empty.isEmpty() && ownership.basis().kind() == Basis.Kind.EXACT) {
            warnings.add("No keys go to " + list(empty) + ", despite a weight above 0.");
        }
        if (ownership.replicas() > 1) {
            addRackWarnings(ownership, warnings);
        }
        double noise = Math.sqrt((topology.activeCount() - 1.0)
                / ownership.replicas()
                / ownership.basis().keys());
        if (ownership.basis().kind() == Basis.Kind.SAMPLE && noise > 0.005) {
            warnings.add("The sample alone makes shares deviate by about " + percent(noise)
                    + ". A larger --samples lowers that.");
        }
        return warnings;
    }

    private static void addRackWarnings(Ownership ownership, List<String> warnings) {
        Topology topology = ownership.topology();
        List<Node> rackless = topology.nodes().stream()
                .filter(node -> node.isActive() && node.rack().isEmpty())
                .toList();
        if (!rackless.isEmpty() && rackless.size() < topology.activeCount()) {
            warnings.add(
                    "No rack is given for " + list(rackless) + ". A node without one counts as a rack of its own.");
        }
        Balance best = FairShares.bestBalance(ownership.placement().inService(), ownership.replicas());
        if (best.maxOverMean() > NOTICEABLE) {
            String cause = rackless.size() == topology.activeCount()
                    ? "A node holds at most one copy of a key, so the heaviest cannot take their fair share"
                    : "Copies go to distinct nodes and spread evenly over racks, and the racks or nodes differ in"
                            + " weight";
            warnings.add(cause + ". Even at best, " + topology.node(best.fullest()) + " holds "
                    + times(best.maxOverMean()) + " its fair share. Against what that allows, the fullest node is at "
                    + times(ownership.balanceWithinRacks().maxOverMean()) + ".");
        }
    }
}
