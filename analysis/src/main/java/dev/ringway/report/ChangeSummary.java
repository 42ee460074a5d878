package dev.ringway.report;

import static dev.ringway.report.page.Words.list;

import dev.ringway.placement.Node;
import dev.ringway.placement.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Says in words how one topology differs from another. */
record ChangeSummary(Topology before, Topology after) {
    /** Returns a subject for a sentence, such as "Adding e and removing a". */
    String phrase() {
        List<String> parts = new ArrayList<>();
        addPart(parts, "adding ", onlyIn(after, before));
        addPart(parts, "removing ", onlyIn(before, after));
        addPart(parts, "changing the weight of ", changed(Node::weight));
        addPart(parts, "changing the rack of ", changed(Node::rack));
        addPart(parts, "changing the tokens of ", changed(Node::tokens));
        String phrase = parts.isEmpty() ? "this change" : list(parts);
        return Character.toUpperCase(phrase.charAt(0)) + phrase.substring(1);
    }

    /** Returns the nodes of both whose {@code property} differs. */
    List<Node> changed(Function<Node, Object> property) {
        return after.nodes().stream()
                .filter(node -> before.contains(node.name()))
                .filter(node -> !property.apply(node).equals(property.apply(before.node(node.name()))))
                .toList();
    }

    List<Node> removed() {
        return onlyIn(before, after);
    }

    private static List<Node> onlyIn(Topology these, Topology others) {
        return these.nodes().stream()
                .filter(node -> !others.contains(node.name()))
                .toList();
    }

    private static void addPart(List<String> parts, String verb, List<Node> nodes) {
        if (!nodes.isEmpty()) {
            parts.add(verb + list(nodes));
        }
    }
}
