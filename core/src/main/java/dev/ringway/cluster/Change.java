package dev.ringway.cluster;

import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import java.util.List;
import java.util.stream.Collectors;

/** One edit of a map's placement. Immutable. */
public sealed interface Change {
    /** Returns the word that stands for this kind of change in a stored history, and so never changes. */
    String kind();

    /** Returns the change in words, such as {@code add cache-5}. */
    String describe();

    /** Returns the placement after the change, or throws a {@code PlacementException} that says why there is none. */
    Placement applyTo(Placement before);

    /** Nodes join. */
    record Add(List<Node> nodes) implements Change {
        public Add {
            nodes = List.copyOf(nodes);
        }

        public Add(Node node) {
            this(List.of(node));
        }

        @Override
        public String kind() {
            return "add";
        }

        @Override
        public String describe() {
            return nodes.stream().map(Node::name).collect(Collectors.joining(", ", "add ", ""));
        }

        @Override
        public Placement applyTo(Placement before) {
            return before.with(before.topology().with(nodes));
        }
    }

    /** Nodes leave. */
    record Remove(List<String> names) implements Change {
        public Remove {
            names = List.copyOf(names);
        }

        public Remove(String name) {
            this(List.of(name));
        }

        @Override
        public String kind() {
            return "remove";
        }

        @Override
        public String describe() {
            return "remove " + String.join(", ", names);
        }

        @Override
        public Placement applyTo(Placement before) {
            return before.with(before.topology().without(names));
        }
    }

    /** A node takes another's place in one change. With the same name, it takes over exactly the other's keys. */
    record Replace(String name, Node node) implements Change {
        @Override
        public String kind() {
            return "replace";
        }

        @Override
        public String describe() {
            return "replace " + name + " with " + node
                    + (node.address().equals(node.name()) ? "" : " at " + node.address());
        }

        @Override
        public Placement applyTo(Placement before) {
            return before.with(before.topology().replacing(name, node));
        }
    }

    /** A node's weight changes. */
    record Weight(String name, double weight) implements Change {
        @Override
        public String kind() {
            return "weight";
        }

        @Override
        public String describe() {
            return "weight " + name + "=" + Node.of(name).withWeight(weight).weightText();
        }

        @Override
        public Placement applyTo(Placement before) {
            return before.with(before.topology().withWeight(name, weight));
        }
    }

    /** The placement becomes one that was planned elsewhere. */
    record Apply(Placement target, String describe) implements Change {
        @Override
        public String kind() {
            return "apply";
        }

        @Override
        public Placement applyTo(Placement before) {
            return target;
        }
    }
}
