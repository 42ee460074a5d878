package dev.ringway.bench.rebalance;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Throttle;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.StoreCluster;
import dev.ringway.membership.home.Home;
import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Three nodes that hold the keys, and a fourth that has started and waits for its share. */
final class GrowingStore implements AutoCloseable {
    static final int NODES = 4;

    // A plan's bytes come from samples that the nodes take every few seconds.
    private static final Duration UNTIL_SIZED = Duration.ofSeconds(6);
    private static final long POLL_MILLIS = 100;

    final LocalCluster nodes = new LocalCluster(NODES - 1).atFullSpeed().up();
    final long plannedBytes;

    private final int keys;

    GrowingStore(int keys) throws InterruptedException {
        this.keys = keys;
        Dataset.load(nodes.port(1), keys);
        requireAllKeys();
        Thread.sleep(UNTIL_SIZED.toMillis());
        String plan = Program.run(nodes.command(
                "cluster",
                "add",
                "node-" + NODES,
                "--address=127.0.0.1:" + nodes.port(NODES),
                "--throttle=pause",
                "--no-wait",
                "--json",
                "--map=" + map()));
        Matcher planned = Pattern.compile("\"planned_bytes\":(\\d+)").matcher(plan);
        plannedBytes = planned.find() ? Long.parseLong(planned.group(1)) : 0;
        Program.run(nodes.command("up", "--dir", nodes.folder().toString()));
    }

    /** Lets the change run, and returns the seconds until it has ended. */
    double grow(Throttle throttle) throws InterruptedException {
        try (Home home = Home.open(map())) {
            Cluster cluster = new Cluster(home);
            ClusterMap paused = cluster.map();
            long started = System.nanoTime();
            new StoreCluster(cluster).throttle(paused.storeChange().orElseThrow(), throttle);
            while (cluster.map().storeChange().isPresent()) {
                Thread.sleep(POLL_MILLIS);
            }
            return (double) (System.nanoTime() - started) / 1e9;
        }
    }

    long total(String figure) {
        return IntStream.rangeClosed(1, NODES)
                .mapToLong(node -> nodes.info(node, figure))
                .sum();
    }

    void requireAllKeys() {
        try (RespClient client = nodes.client(1)) {
            String found = client.text("dbsize");
            if (!found.equals(Integer.toString(keys))) {
                throw new IllegalStateException("the store has " + found + " keys");
            }
        }
    }

    private String map() {
        return nodes.folder().resolve("map.json").toString();
    }

    @Override
    public void close() {
        nodes.close();
    }
}
