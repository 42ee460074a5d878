package dev.ringway.bench.router;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.ringway.bench.Contest;
import dev.ringway.bench.Contest.Run;
import dev.ringway.bench.Table;
import dev.ringway.testing.HomeServer;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.slf4j.LoggerFactory;

/** {@code ./benchmark router [lookups] [homes] [gossip]}. */
public final class Suite {
    private Suite() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        // Cassandra's jars bring Logback, which would log every message.
        ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).setLevel(Level.ERROR);
        List<String> parts = args.length == 0 ? List.of("lookups", "homes", "gossip") : List.of(args);
        if (parts.contains("lookups")) {
            lookups();
        }
        if (parts.contains("homes") || parts.contains("gossip")) {
            spread(parts);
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
        contest.row(
                Run.of("Router.route, shared by every core", RouterLookups.class, "routeOnEveryCore"),
                Run.of("bare ring", RouterLookups.class, "bareOnEveryCore"),
                "0.91×",
                List.of(1000));
        contest.print();
    }

    private static void spread(List<String> parts) throws IOException, InterruptedException {
        Table table = new Table("Through", "Nodes", "Map, kB", "Median, ms", "Longest, ms");
        try (Scratch scratch = new Scratch()) {
            UnaryOperator<String> file =
                    name -> scratch.path().resolve(name + ".json").toString();
            if (parts.contains("homes")) {
                rows(table, "a file", file, scratch);
                try (HomeServer server = HomeServer.zooKeeper(scratch.path())) {
                    rows(table, "ZooKeeper", server::where, scratch);
                }
                try (HomeServer server = HomeServer.etcd(scratch.path())) {
                    rows(table, "etcd", server::where, scratch);
                }
            }
            if (parts.contains("gossip")) {
                rows(table, "gossip", name -> file.apply("gossip-" + name), scratch);
            }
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
                System.err.println(figures);
                table.add(through, String.format("%,d", nodes), figures.get(0), figures.get(1), figures.get(2));
            }
        }
    }
}
