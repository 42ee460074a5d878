package dev.ringway.placement;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A topology's racks, numbered from 0, and how a key's copies spread over them. A node with no rack is a rack of its
 * own, and nodes without weight do not count. Immutable.
 */
public final class Racks {
    private final int[] rackOfNode;
    private final int[] sizes;
    // The nodes rack by rack, and where each rack starts among them.
    private final int[] byRack;
    private final int[] starts;

    Racks(List<Node> nodes) {
        rackOfNode = new int[nodes.size()];
        int[] counted = new int[nodes.size()];
        Map<String, Integer> numbers = new HashMap<>();
        int count = 0;
        for (int i = 0; i < rackOfNode.length; i++) {
            Node node = nodes.get(i);
            if (node.isActive()) {
                Integer known = node.rack().isEmpty() ? null : numbers.putIfAbsent(node.rack(), count);
                rackOfNode[i] = known == null ? count++ : known;
                counted[rackOfNode[i]]++;
            } else {
                rackOfNode[i] = -1;
            }
        }
        sizes = Arrays.copyOf(counted, count);
        starts = sizes.clone();
        for (int rack = 1; rack < count; rack++) {
            starts[rack] += starts[rack - 1];
        }
        byRack = new int[starts[count - 1]];
        for (int node = rackOfNode.length - 1; node >= 0; node--) {
            if (rackOfNode[node] >= 0) {
                byRack[--starts[rackOfNode[node]]] = node;
            }
        }
    }

    public int count() {
        return sizes.length;
    }

    /** Returns the rack of the node with that index, or -1 if it has no weight. */
    public int of(int node) {
        return rackOfNode[node];
    }

    /** Returns how many nodes with weight the rack has. */
    public int size(int rack) {
        return sizes[rack];
    }

    /** Returns the indexes of the rack's nodes with weight, in order. */
    public int[] nodes(int rack) {
        return Arrays.copyOfRange(byRack, starts[rack], starts[rack] + sizes[rack]);
    }

    /**
     * Returns how many of a key's copies every rack holds when they spread as evenly as they can. A smaller rack holds
     * one on each node, and no rack holds more than one copy above the level.
     */
    public int level(int copies) {
        if (copies < sizes.length) {
            return 0;
        }
        int low = 1;
        int high = copies;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (heldAt(middle) <= copies) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    /** Returns how many copies the racks hold together when none holds more than {@code level}. */
    public int heldAt(int level) {
        int held = 0;
        for (int rack = 0; level > 0 && rack < sizes.length; rack++) {
            held += Math.min(sizes[rack], level);
        }
        return held;
    }
}
