package dev.ringway.bench.rebalance;

import dev.ringway.bench.Table;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Event;
import dev.ringway.cluster.Roster;
import dev.ringway.cluster.Seating;
import dev.ringway.cluster.StoreEdits;
import dev.ringway.cluster.Throttle;
import dev.ringway.formats.TextFile;
import dev.ringway.formats.map.MapFile;
import dev.ringway.formats.map.MapReader;
import dev.ringway.placement.Node;
import dev.ringway.placement.Topology;
import dev.ringway.plan.Planner;
import dev.ringway.plan.SlotTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;

/** A store's map alone, as the store grows a node at a time to 200 nodes in three racks, and then churns. */
final class Scale {
    private static final List<Integer> SIZES = List.of(10, 50, 100, 200);
    private static final int CHURN = 200;

    private final Table table = new Table(
            "Nodes",
            "Changes so far",
            "Planning, ms",
            "Slots moved",
            "Runs of slots",
            "Map in mid-change, kB",
            "A step, ms");
    private ClusterMap map;
    private int named;
    private int changes;

    private Scale() {
        SlotTable first = Planner.table(Topology.of(newNode(0), newNode(1), newNode(2)), 3);
        map = ClusterMap.first(UUID.randomUUID().toString(), first).next(first, Roster.of(first));
    }

    static void run() {
        new Scale().measure();
    }

    private void measure() {
        for (int size = 4; size <= SIZES.get(SIZES.size() - 1); size++) {
            change(nodes().with(newNode(size - 1)), SIZES.contains(size));
        }
        SplittableRandom random = new SplittableRandom(1);
        for (int turn = 1; turn <= CHURN / 2; turn++) {
            Node leaving = nodes().node(random.nextInt(nodes().size()));
            change(nodes().without(leaving.name()), false);
            change(nodes().with(newNode(0).withRack(leaving.rack())), turn == CHURN / 2);
        }
        table.print();
    }

    private Topology nodes() {
        return map.placement().topology();
    }

    private Node newNode(int rack) {
        named++;
        return Node.of("store-" + named)
                .withAddress("10.0." + named / 250 + "." + named % 250 + ":7001")
                .withRack("rack-" + rack % 3);
    }

    private void change(Topology next, boolean shown) {
        changes++;
        long started = System.nanoTime();
        StoreEdits.Goal goal =
                new StoreEdits.Goal(map.placement().with(next), "add store-" + named, Set.of(), Set.of());
        map = StoreEdits.begin(map, goal, Throttle.AUTO, Instant.now());
        double planning = millisSince(started);
        map = map.recording(
                new Event(map.epoch(), "0".repeat(16), Instant.now(), "ops@deploy", "add", goal.what(), 0.01));
        enrolAll();
        Seating begun = new Seating(map);
        List<Integer> moving = begun.unsettled().boxed().toList();
        map = begun.step(List.of(), moving).orElseThrow();
        if (shown) {
            byte[] stored = MapFile.toBytes(map);
            table.add(
                    Integer.toString(next.size()),
                    Integer.toString(changes),
                    Table.figure(planning),
                    Table.figure(moving.size()),
                    Table.figure(map.roster().orElseThrow().runs().size()),
                    Table.figure(stored.length / 1e3),
                    Table.figure(stepMillis(stored)));
        }
        map = new Seating(flipped(map)).step(List.of(), List.of()).orElseThrow();
    }

    private void enrolAll() {
        for (Roster.Member member : map.roster().orElseThrow().members()) {
            if (member.isVacant()) {
                map = map.next(
                        map.placement(),
                        map.roster()
                                .orElseThrow()
                                .enrolling(member, UUID.randomUUID().toString()));
            }
        }
    }

    /** Times what a node does to take a step, short of the home's own work: read, decide and write. */
    private static double stepMillis(byte[] stored) {
        MapReader reader = new MapReader();
        List<Double> times = new ArrayList<>();
        for (int turn = 0; turn < 21; turn++) {
            long started = System.nanoTime();
            MapFile.toBytes(flipped(reader.parse(TextFile.decode("map", stored))));
            times.add(millisSince(started));
        }
        return Table.median(times);
    }

    private static ClusterMap flipped(ClusterMap joint) {
        List<Seating.Copied> copies = joint.roster().orElseThrow().runs().stream()
                .filter(run -> !run.next().isEmpty())
                .flatMap(run -> IntStream.rangeClosed(
                                run.slots().first(), run.slots().last())
                        .mapToObj(slot -> new Seating.Copied(slot, run.epoch(), 1)))
                .toList();
        return new Seating(joint).step(copies, List.of()).orElseThrow();
    }

    private static double millisSince(long nanos) {
        return (double) (System.nanoTime() - nanos) / 1e6;
    }
}
