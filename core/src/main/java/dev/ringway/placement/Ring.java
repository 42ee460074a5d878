package dev.ringway.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.hash.KeyHash;
import dev.ringway.placement.internal.ClockwisePlacement;
import dev.ringway.placement.internal.Cycle;
import dev.ringway.placement.internal.Points;
import dev.ringway.placement.internal.SchemeOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Ringway's ring: a key belongs to the first point at or after it. */
final class Ring extends ClockwisePlacement {
    private final Points points;
    private final int pointsPerWeight;

    Ring(Topology topology, KeyHash hash, int pointsPerWeight) {
        this(topology, hash, pointsPerWeight, place(topology, hash.withoutHashTags(), pointsPerWeight));
    }

    private Ring(Topology topology, KeyHash hash, int pointsPerWeight, Points points) {
        super(
                topology,
                hash,
                SchemeOptions.describe("ring", hash).with("points", pointsPerWeight),
                points,
                new Cycle(topology, points.count(), points::node));
        this.points = points;
        this.pointsPerWeight = pointsPerWeight;
    }

    private static Points place(Topology topology, KeyHash hash, int pointsPerWeight) {
        if (pointsPerWeight < 1) {
            throw new PlacementException("a ring needs at least 1 point for each unit of weight");
        }
        // In order of name, so that a shared position goes to the same node however the nodes were listed.
        int[] active = topology.activeByName();
        double total = 0;
        for (int index : active) {
            total += (double) pointCount(topology.node(index), pointsPerWeight);
        }
        Points.Builder points = new Points.Builder((long) total);
        for (int index : active) {
            Node node = topology.node(index);
            if (node.tokens().isEmpty()) {
                addHashedPoints(points, index, node.name(), pointCount(node, pointsPerWeight), hash);
            } else {
                node.tokens().forEach(token -> points.add(token, index));
            }
        }
        return points.build();
    }

    // It depends on the node's own weight alone, so no other node's change moves its points.
    private static long pointCount(Node node, int pointsPerWeight) {
        return node.tokens().isEmpty()
                ? Math.max(1, Math.round(node.weight() * pointsPerWeight))
                : node.tokens().size();
    }

    // Labels are name#0, name#1 and so on. The last '#' ends the name, so two nodes never share a label.
    private static void addHashedPoints(Points.Builder points, int index, String name, long count, KeyHash hash) {
        byte[] first = (name + "#0").getBytes(UTF_8);
        int length = first.length;
        byte[] label = Arrays.copyOf(first, length + 10);
        for (long i = 0; i < count; i++) {
            points.add(hash.hash(label, 0, length), index);
            int digit = length - 1;
            for (; label[digit] == '9'; digit--) {
                label[digit] = '0';
            }
            if (label[digit] == '#') {
                label[length++] = '0';
                label[digit + 1] = '1';
            } else {
                label[digit]++;
            }
        }
    }

    @Override
    public int ownerIndexAt(long position) {
        return points.nodeAt(position);
    }

    @Override
    public Placement with(Topology next) {
        return new Ring(next, keyHash(), pointsPerWeight);
    }

    @Override
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (topology().nodes().stream().anyMatch(node -> !node.tokens().isEmpty())) {
            if (!topology().hasEqualWeights()) {
                warnings.add(
                        "A node with tokens has only those points. Its weight sets its fair share, and moves no key.");
            }
            for (int point = 1; point < points.count(); point++) {
                if (points.end(point) == points.end(point - 1) && points.node(point) != points.node(point - 1)) {
                    Node winner = topology().node(points.node(point - 1));
                    warnings.add(winner + " and " + topology().node(points.node(point)) + " share the token "
                            + Long.toUnsignedString(points.end(point)) + ". Its keys go to " + winner + ".");
                    break;
                }
            }
        }
        return warnings;
    }
}
