package dev.ringway.report;

import static dev.ringway.report.page.Words.count;
import static dev.ringway.report.page.Words.percent;

import dev.ringway.ownership.Movement;
import dev.ringway.ownership.Ownership;
import dev.ringway.ownership.Range;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Topology;
import dev.ringway.report.page.Block;
import dev.ringway.report.page.Figure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** The pictures of shares and moves, for any report that shows them. */
public final class Pictures {
    // About two to a pixel, so that a ring of any size draws in the same time and space.
    private static final int RING_STEPS = 2048;
    private static final double VISIBLE = 0.005;
    private static final int NODES_IN_A_TABLE = 24;
    private static final int CURVE_POINTS = 200;

    private Pictures() {}

    /** Returns the ring, if the placement has one, and the loads' curve, if the nodes are too many for a table. */
    public static List<Block> of(Ownership ownership) {
        List<Block> pictures = new ArrayList<>();
        if (ownership.placement().ranges().isPresent()) {
            pictures.add(new Block.Picture(
                    "The ring",
                    "Each key falls somewhere on the circle, and belongs to the node whose colour it meets.",
                    () -> ring(
                            ownership,
                            node -> Shares.load(ownership, node),
                            List.of(),
                            count(ownership.topology().size()),
                            ownership.topology().size() == 1 ? "node" : "nodes")));
        }
        if (ownership.topology().size() > NODES_IN_A_TABLE || pictures.isEmpty()) {
            pictures.add(loads(List.of("load"), List.of(ownership)));
        }
        return pictures;
    }

    /** Returns the ring with the arcs that move, the flows, and the loads' curves where a table would be too long. */
    public static List<Block> of(Movement movement) {
        Ownership before = movement.before();
        Ownership after = movement.after();
        List<Block> pictures = new ArrayList<>();
        if (Movement.hasRanges(before.placement(), after.placement())) {
            pictures.add(new Block.Picture(
                    "The ring after the change",
                    "The band shows each key's owner. The marks outside it are the arcs that move, each drawn at least"
                            + " a hair wide.",
                    () -> ring(
                            after,
                            node -> Math.abs(after.share(node)
                                    - before.share(after.topology().node(node).name())),
                            moves(movement),
                            percent(movement.moved()),
                            "of the " + Shares.unit(after) + " move")));
        }
        if (!movement.flows().isEmpty()) {
            pictures.add(new Block.Picture(
                    "From whom to whom",
                    "A stream's width is its share of the " + Shares.unit(after) + ".",
                    () -> new Figure.Flows(movement.flows().stream()
                            .map(flow -> new Figure.Flow(
                                    flow.from().name(), flow.to().name(), flow.share()))
                            .toList())));
        }
        if (after.topology().size() > NODES_IN_A_TABLE) {
            pictures.add(loads(List.of("before", "after"), List.of(before, after)));
        }
        return pictures;
    }

    static Block.Picture loads(List<String> labels, List<Ownership> ownerships) {
        return new Block.Picture(
                "Load, from the fullest node to the emptiest",
                "A node's load is its share over its fair share. A flat line at 100% is perfect.",
                () -> new Figure.Curves(
                        new Figure.Axis("nodes", false, false),
                        new Figure.Axis("load", false, true),
                        IntStream.range(0, labels.size())
                                .mapToObj(i -> descending(
                                        labels.get(i),
                                        Arrays.stream(ownerships
                                                        .get(i)
                                                        .topology()
                                                        .active())
                                                .mapToObj(node -> Shares.load(ownerships.get(i), node))
                                                .toList()))
                                .toList()));
    }

    /** Returns values by rank, from the greatest, thinned to what a picture can show. */
    static Figure.Series descending(String label, List<Double> values) {
        List<Double> sorted = values.stream().sorted(Comparator.reverseOrder()).toList();
        int last = sorted.size() - 1;
        return new Figure.Series(
                label,
                IntStream.rangeClosed(0, CURVE_POINTS)
                        .map(step -> (int) ((long) step * last / CURVE_POINTS))
                        .distinct()
                        .mapToObj(rank -> new Figure.Point(rank + 1, sorted.get(rank)))
                        .toList());
    }

    private static Figure.Ring ring(
            Ownership ownership, IntToDoubleFunction interest, List<Figure.Arc> moves, String centre, String under) {
        Topology topology = ownership.topology();
        List<Integer> coloured = Shares.indexes(topology).stream()
                .filter(node -> topology.size() <= Figure.COLOURS || ownership.ownerShare(node) >= VISIBLE)
                .sorted(Comparator.comparingDouble(node -> -interest.applyAsDouble(node)))
                .limit(Figure.COLOURS)
                .sorted()
                .toList();
        List<String> legend = new ArrayList<>();
        coloured.forEach(node -> legend.add(topology.node(node).name()));
        if (topology.size() > coloured.size()) {
            legend.add(count(topology.size() - coloured.size(), coloured.isEmpty() ? "node" : "other"));
        }
        List<Figure.Arc> owners = new ArrayList<>();
        for (int step = 0; step < RING_STEPS; step++) {
            int colour = coloured.indexOf(ownership.placement().ownerIndexAt(middleOf(step)));
            extend(owners, step, colour < 0 ? coloured.size() : colour);
        }
        return new Figure.Ring(owners, moves, legend, coloured.size(), centre, under);
    }

    private static List<Figure.Arc> moves(Movement movement) {
        Placement before = movement.before().placement();
        Placement after = movement.after().placement();
        int replicas = movement.after().replicas();
        List<Figure.Arc> arcs = new ArrayList<>();
        // Moving arcs too many to draw one by one are common enough to be met by looking at each step.
        if (movement.moved() * replicas * after.ranges().orElseThrow().count() < RING_STEPS) {
            for (Movement.Move move : Movement.ranges(before, after, replicas)) {
                double from = move.range().first() == 0
                        ? 0
                        : new Range(0, move.range().first() - 1).share();
                arcs.add(new Figure.Arc(from, from + move.range().share(), 0));
            }
            return arcs;
        }
        for (int step = 0; step < RING_STEPS; step++) {
            List<String> held = before.replicasAt(middleOf(step), replicas).stream()
                    .map(node -> node.name())
                    .toList();
            if (!after.replicasAt(middleOf(step), replicas).stream().allMatch(node -> held.contains(node.name()))) {
                extend(arcs, step, 0);
            }
        }
        return arcs;
    }

    private static long middleOf(int step) {
        return (2L * step + 1) * (Long.MAX_VALUE / RING_STEPS);
    }

    private static void extend(List<Figure.Arc> arcs, int step, int colour) {
        double from = (double) step / RING_STEPS;
        int last = arcs.size() - 1;
        if (last >= 0 && arcs.get(last).colour() == colour && arcs.get(last).to() == from) {
            from = arcs.remove(last).from();
        }
        arcs.add(new Figure.Arc(from, (step + 1.0) / RING_STEPS, colour));
    }
}
