package dev.ringway.bench.router;

import dev.ringway.bench.Contest;
import dev.ringway.bench.Contest.Run;
import dev.ringway.bench.Table;
import dev.ringway.testing.HomeServer;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;

/** {@code ./benchmark router [lookups|spread]}. */
public final class Suite {
    private Suite() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        if (!List.of(args).contains("spread")) {
            lookups();
        }
        if (!List.of(args).contains("lookups")) {
            spread();
        }
    }

    private static void lookups() {
        Contest contest = new Contest(new String[0]);
        for (String algorithm : List.of("ring", "jump")) {
            Run bare = Run.of("bare " + algorithm, RouterLookups.class, "bare").with("algorithm", algorithm);
            for (String method : List.of("owner", "route")) {
                Run ours =
                        Run.of("Router." + method, RouterLookups.class, method).with("algorithm", algorithm);
                contest.row(ours, bare, "0.91×", List.of(10, 1000));
            }
        }
        contest.print();
    }

    private static void spread() throws IOException, InterruptedException {
        Table table = new Table("Through", "Nodes", "Map, kB", "Median, ms", "Longest, ms");
        try (Scratch scratch = new Scratch()) {
            UnaryOperator<String> file =
                    name -> scratch.path().resolve(name + ".json").toString();
            rows(table, "a file", file, scratch);
            try (HomeServer server = HomeServer.zooKeeper(scratch.path())) {
                rows(table, "ZooKeeper", server::where, scratch);
            }
            try (HomeServer server = HomeServer.etcd(scratch.path())) {
                rows(table, "etcd", server::where, scratch);
            }
            rows(table, "gossip", name -> file.apply("gossip-" + name), scratch);
        }
        table.print();
    }

    private static void rows(Table table, String through, UnaryOperator<String> where, Scratch scratch)
            throws IOException, InterruptedException {
        for (int nodes : List.of(50, 1000)) {
            System.err.println("measuring " + through + " with " + nodes + " nodes");
            try (Spread spread = new Spread(where.apply("map-" + nodes), nodes)) {
                if (through.equals("gossip")) {
                    spread.watchByGossip(scratch.path());
                } else {
                    spread.watchHome();
                }
                List<String> figures = spread.measure();
                table.add(through, String.format("%,d", nodes), figures.get(0), figures.get(1), figures.get(2));
            }
        }
    }
}
