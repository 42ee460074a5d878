package dev.ringway.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Nodes with distinct names, in the order given, of which at least one has weight. Immutable.
 *
 * <p>A node's <em>index</em> is its place in that order. Only jump, modulo and some other systems' placements heed it.
 */
public final class Topology {
    /** The most nodes that {@link #of} takes. */
    public static final int MAX_NODES = 10_000;

    /** The most nodes that {@link #numbered} makes. */
    public static final int MAX_NUMBERED = 1_000_000;

    private final Node[] nodes;
    private final List<Node> list;
    private final Map<String, Integer> indexes = new HashMap<>();
    private final int activeCount;
    private final Racks racks;

    private Topology(Collection<Node> given) {
        list = List.copyOf(given);
        nodes = list.toArray(new Node[0]);
        int active = 0;
        for (int i = 0; i < nodes.length; i++) {
            if (indexes.put(nodes[i].name(), i) != null) {
                throw new PlacementException(nodes[i], "two nodes are named " + nodes[i].name());
            }
            active += nodes[i].isActive() ? 1 : 0;
        }
        if (active == 0) {
            throw new PlacementException(nodes.length == 0 ? "there are no nodes" : "no node has a weight above 0");
        }
        activeCount = active;
        racks = new Racks(list);
    }

    /** Throws a {@link PlacementException} if names repeat, no node has weight, or there are too many. */
    public static Topology of(Collection<Node> nodes) {
        requireWithinLimit(nodes.size());
        return new Topology(nodes);
    }

    public static Topology of(Node... nodes) {
        return of(Arrays.asList(nodes));
    }

    /** Returns equal nodes with these names. */
    public static Topology named(String... names) {
        return of(Arrays.stream(names).map(Node::of).toList());
    }

    /** Returns equal nodes named {@code 0} to {@code count - 1}, for systems whose owners are numbers. */
    public static Topology numbered(int count) {
        if (count < 1 || count > MAX_NUMBERED) {
            throw new PlacementException("the count is " + count + "; it must be from 1 to " + MAX_NUMBERED);
        }
        List<Node> nodes = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            nodes.add(Node.of(Integer.toString(i)));
        }
        return new Topology(nodes);
    }

    /** Throws a {@link PlacementException} for more than {@link #MAX_NODES}. */
    public static void requireWithinLimit(int nodeCount) {
        if (nodeCount > MAX_NODES) {
            throw new PlacementException("there are more than " + MAX_NODES + " nodes, the limit of a placement");
        }
    }

    /** Adds a node at the end. Throws a {@link PlacementException} if its name is taken. */
    public Topology with(Node node) {
        return with(List.of(node));
    }

    public Topology with(Collection<Node> added) {
        List<Node> next = new ArrayList<>(list);
        for (Node node : added) {
            if (contains(node.name())) {
                throw new PlacementException(node, "there is already a node named " + node.name());
            }
            next.add(node);
        }
        return of(next);
    }

    /** Removes a node. Throws a {@link PlacementException} if it is unknown or the last one. */
    public Topology without(String name) {
        return without(List.of(name));
    }

    public Topology without(Collection<String> names) {
        Set<Node> removed = new HashSet<>();
        names.forEach(name -> removed.add(node(name)));
        if (removed.size() == nodes.length) {
            throw new PlacementException(
                    nodes[0],
                    "removing " + (nodes.length == 1 ? nodes[0] : "all " + nodes.length) + " would leave no nodes");
        }
        return of(list.stream().filter(node -> !removed.contains(node)).toList());
    }

    /** Puts {@code node} where the node called {@code name} stood. */
    public Topology replacing(String name, Node node) {
        List<Node> next = new ArrayList<>(list);
        next.set(next.indexOf(node(name)), node);
        return of(next);
    }

    public Topology withWeight(String name, double weight) {
        return replacing(name, node(name).withWeight(weight));
    }

    public List<Node> nodes() {
        return list;
    }

    public int size() {
        return nodes.length;
    }

    /** Returns how many nodes have a weight above 0. */
    public int activeCount() {
        return activeCount;
    }

    public Node node(int index) {
        return nodes[index];
    }

    /** Throws a {@link PlacementException} if no node has that name. */
    public Node node(String name) {
        int index = indexOf(name);
        if (index < 0) {
            throw new PlacementException("there is no node named " + name);
        }
        return nodes[index];
    }

    public boolean contains(String name) {
        return indexes.containsKey(name);
    }

    /** Returns the index of the node with that name, or -1. */
    public int indexOf(String name) {
        return indexes.getOrDefault(name, -1);
    }

    public Racks racks() {
        return racks;
    }

    /** Returns the indexes of the nodes that have weight, in the order given. */
    public int[] active() {
        int[] active = new int[activeCount];
        for (int i = 0, found = 0; i < nodes.length; i++) {
            if (nodes[i].isActive()) {
                active[found++] = i;
            }
        }
        return active;
    }

    /** Returns the same indexes in the order of the names' UTF-8 bytes, which is the same in every language. */
    public int[] activeByName() {
        byte[][] names = new byte[nodes.length][];
        List<Integer> order = new ArrayList<>(activeCount);
        for (int index : active()) {
            names[index] = nodes[index].name().getBytes(UTF_8);
            order.add(index);
        }
        order.sort((a, b) -> Arrays.compareUnsigned(names[a], names[b]));
        return order.stream().mapToInt(Integer::intValue).toArray();
    }

    /** Returns whether the nodes that have weight all have the same. */
    public boolean hasEqualWeights() {
        return list.stream()
                        .filter(Node::isActive)
                        .mapToDouble(Node::weight)
                        .distinct()
                        .count()
                == 1;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Topology topology && list.equals(topology.list);
    }

    @Override
    public int hashCode() {
        return list.hashCode();
    }

    @Override
    public String toString() {
        return list.toString();
    }
}
