package dev.ringway.bench.slots;

import dev.ringway.bench.Contest;
import dev.ringway.bench.Contest.Run;
import dev.ringway.bench.Table;
import dev.ringway.bench.lookups.Lookups;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.formats.map.MapFile;
import dev.ringway.placement.Node;
import dev.ringway.plan.SlotRange;
import dev.ringway.plan.SlotTable;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** {@code ./benchmark slots [cassandra | churn | sizes | lookups]}. */
public final class Suite {
    private static final List<String> PARTS = List.of("cassandra", "churn", "sizes", "lookups");

    private Suite() {}

    public static void main(String[] args) throws IOException {
        for (String part : args.length == 0 ? PARTS : List.of(args)) {
            switch (part) {
                case "cassandra" -> besideCassandra();
                case "churn" -> churn();
                case "sizes" -> sizes();
                case "lookups" -> lookups();
                default -> {
                    System.err.println("benchmark: the parts of slots are " + String.join(", ", PARTS));
                    System.exit(2);
                }
            }
        }
    }

    private static void besideCassandra() {
        Table table = qualityTable("Planner");
        for (int racks : List.of(0, 3)) {
            String layout = racks == 0 ? ", no racks" : ", 3 racks";
            for (boolean ours : List.of(true, false)) {
                Supplier<Series.Contender> contender = ours ? Series.Planned::new : CassandraAllocator::new;
                String name = ours ? "Ringway" : "Cassandra";
                add(table, "Grown from 12 to 96" + layout, name, new Series(contender.get(), 12, racks, 1).growTo(96));
                add(table, "300 changes at 96" + layout, name, new Series(contender.get(), 96, racks, 1).churn(300));
            }
        }
        table.print();
    }

    private static void churn() {
        Table table = qualityTable("Racks; weights");
        for (int size : List.of(8, 24, 96, 196)) {
            for (int[] layout : new int[][] {{0, 1}, {3, 1}, {0, 4}, {3, 4}, {2, 1}, {5, 4}}) {
                add(
                        table,
                        "1,000 changes at " + size,
                        (layout[0] == 0 ? "none" : layout[0]) + (layout[1] == 1 ? "; equal" : "; 1 to " + layout[1]),
                        new Series(new Series.Planned(), size, layout[0], layout[1]).churn(1000));
            }
        }
        table.print();
    }

    private static Table qualityTable(String variant) {
        return new Table(
                "Series",
                variant,
                "Fullest",
                "Emptiest",
                "First replicas",
                "Moved",
                "Changes over 1.1",
                "Replica sets",
                "Slowest, ms");
    }

    private static void add(Table table, String name, String variant, Series series) {
        table.add(
                name,
                variant,
                exactly(series.fullest),
                exactly(series.emptiest),
                exactly(series.busiest),
                exactly(series.mostMoved),
                whole(series.overBudget),
                whole((double) series.replicaSets()),
                whole(series.slowestMillis));
    }

    private static void sizes() throws IOException {
        Table table = new Table(
                "Nodes", "Changes", "Fullest", "First replicas", "`CLUSTER SLOTS`, kB", "Map, kB", "`ringway plan`, s");
        for (int[] row : new int[][] {
            {12, 1},
            {12, 1000},
            {96, 1},
            {96, 1000},
            {96, 5000},
            {196, 1000},
            {1000, 1},
            {1000, 1000},
            {3000, 20},
            {9990, 20}
        }) {
            Series series = new Series(new Series.Planned(), row[0], 3, 1).churn(row[1]);
            SlotTable slots = (SlotTable) series.placement();
            byte[] map = MapFile.toBytes(ClusterMap.first("benchmark", slots));
            table.add(
                    whole(row[0]),
                    whole(row[1]),
                    exactly(series.fullest),
                    exactly(series.busiest),
                    whole(clusterSlotsBytes(slots) / 1e3),
                    whole(map.length / 1e3),
                    Table.figure(secondsToPlan(map)));
        }
        table.print();
    }

    // The reply lists first replicas alone, each with its address, port and an id of 40 characters.
    private static int clusterSlotsBytes(SlotTable table) {
        int bytes = 0;
        for (Node node : table.topology().nodes()) {
            String described = "*4\r\n$12\r\n10.100.10.10\r\n:7001\r\n$40\r\n" + "0".repeat(40) + "\r\n*0\r\n";
            for (SlotRange run : table.slotsOwnedBy(node.name())) {
                bytes += ("*3\r\n:" + run.first() + "\r\n:" + run.last() + "\r\n" + described).length();
            }
        }
        return bytes;
    }

    // The whole command in a new JVM, from reading the map to writing the next.
    private static double secondsToPlan(byte[] map) throws IOException {
        Path folder = Files.createDirectories(Checkout.path("bench/target/slots"));
        Files.write(folder.resolve("map.json"), map);
        List<String> command = new ArrayList<>(List.of(Checkout.path("ringway").toString()));
        command.addAll(List.of("plan --servers map.json --add new --rack new=rack-0 --out next.json".split(" ", -1)));
        List<Double> seconds = new ArrayList<>();
        for (int turn = 0; turn < 3; turn++) {
            long started = System.nanoTime();
            Program.run(folder, command.toArray(String[]::new));
            seconds.add((double) (System.nanoTime() - started) / 1e9);
        }
        return Table.median(seconds);
    }

    private static void lookups() {
        Contest contest = new Contest(new String[0]);
        Run single = Run.of("A string key", Lookups.class, "ringway").with("algorithm", "slots");
        contest.row(single, Run.of("hash4j", Lookups.class, "hash4jJump"), "ahead");
        contest.row(single, Run.of("Guava", Lookups.class, "guavaJump"), "5×");
        contest.row(
                Run.of("A batch of ready hashes", Batches.class, "ringway"),
                Run.of("hash4j in a loop", Batches.class, "hash4j"),
                "5×");
        contest.print();
    }

    private static String exactly(double ratio) {
        return String.format(Locale.ROOT, "%.4f", ratio);
    }

    private static String whole(double number) {
        return String.format(Locale.ROOT, "%,.0f", number);
    }
}
