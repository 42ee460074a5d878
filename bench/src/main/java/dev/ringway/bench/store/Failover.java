package dev.ringway.bench.store;

import dev.ringway.plan.SlotTable;
import dev.ringway.testing.Await;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** How long the keys of a node are out of service after {@code kill -9}. */
final class Failover {
    // In the first third of the slots, which both stores give to their first node.
    private static final List<String> KEYS = IntStream.range(0, 600)
            .mapToObj(number -> "outage:" + number)
            .filter(key -> SlotTable.slotOf(key) < 5000)
            .toList();

    private Failover() {}

    /** Returns the seconds until a client of another node has written to each of about 200 such slots. */
    static double ours(Ringway ringway) {
        List<List<String>> writes =
                KEYS.stream().map(key -> List.of("set", key, "1")).toList();
        try (RespClient client = ringway.cluster().client(2)) {
            long start = System.nanoTime();
            ringway.cluster().signal("KILL", 1);
            Await.until(
                    "the keys are served",
                    () -> client.pipeline(writes).stream().allMatch("OK"::equals));
            return (System.nanoTime() - start) / 1e9;
        } finally {
            ringway.cluster().up();
        }
    }

    /** Three primaries, each with a replica, at the default node timeout. */
    static double valkeyCluster() {
        int port = Ports.freeRun(12);
        try (Servers servers = new Servers()) {
            List<String> create = new ArrayList<>(
                    List.of(Valkey.PROGRAMS.resolve("valkey-cli").toString(), "--cluster", "create"));
            for (int node = 0; node < 6; node++) {
                Valkey.start(servers, port + node, "cluster-enabled yes\ncluster-port " + (port + 6 + node));
                create.add("127.0.0.1:" + (port + node));
            }
            create.addAll(List.of("--cluster-replicas", "1", "--cluster-yes"));
            Program.run(new ProcessBuilder(create));
            try (RespClient first = new RespClient(port)) {
                Await.until(
                        "its replica follows",
                        () -> first.text("set", KEYS.get(0), 1).equals("OK")
                                && first.text("wait", 1, 100).equals("1"));
            }
            long start = System.nanoTime();
            servers.all().get(0).kill();
            Await.until("a replica takes over", () -> IntStream.range(3, 6).anyMatch(node -> accepts(port + node)));
            return (System.nanoTime() - start) / 1e9;
        }
    }

    private static boolean accepts(int port) {
        try (RespClient client = new RespClient(port)) {
            return client.text("set", KEYS.get(0), 1).equals("OK");
        }
    }
}
