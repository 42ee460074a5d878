package dev.ringway.bench.rebalance;

import dev.ringway.bench.Table;
import dev.ringway.cluster.Throttle;
import dev.ringway.testing.Await;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** From three nodes to four with no throttle and no clients, beside {@code redis-cli --cluster rebalance}. */
final class Speed {
    private static final int KEYS = 1_000_000;

    private Speed() {}

    private record Result(String name, long keys, double seconds) {
        double rate() {
            return (double) keys / seconds;
        }
    }

    static void run() throws IOException, InterruptedException {
        Result ours;
        try (GrowingStore store = new GrowingStore(KEYS)) {
            double seconds = store.grow(Throttle.NONE);
            store.requireAllKeys();
            ours = new Result("Ringway, 3 copies, synced", store.total("keys_copied"), seconds);
        }
        Table table = new Table("Store", "Keys moved", "Seconds", "Keys a second", "Ours over it");
        for (Result result : List.of(
                ours,
                redis("Redis, 1 copy, `appendfsync always`", "--appendonly", "yes", "--appendfsync", "always"),
                redis("Redis, 1 copy, in memory only"))) {
            table.add(
                    result.name,
                    Table.figure((double) result.keys),
                    Table.figure(result.seconds),
                    Table.figure(result.rate()),
                    Table.ratio(ours.rate() / result.rate()));
        }
        table.print();
    }

    private static Result redis(String name, String... durability) throws IOException {
        List<Server> servers = new ArrayList<>();
        Path folder = Files.createTempDirectory(Checkout.path("bench/target"), "rebalance");
        try {
            for (int node = 0; node < GrowingStore.NODES; node++) {
                List<String> flags =
                        new ArrayList<>(List.of("--cluster-enabled", "yes", "--cluster-port", "" + Ports.free()));
                flags.addAll(List.of(
                        "--dir",
                        Files.createDirectory(folder.resolve("" + node)).toString()));
                flags.addAll(List.of("--auto-aof-rewrite-percentage", "0"));
                flags.addAll(List.of(durability));
                servers.add(Server.redis(flags.toArray(String[]::new)));
            }
            String first = servers.get(0).address();
            Server last = servers.get(GrowingStore.NODES - 1);
            manage("create", first, servers.get(1).address(), servers.get(2).address());
            manage("add-node", last.address(), first);
            for (Server server : servers) {
                Await.until("the servers agree", () -> {
                    String info = ask(server, "cluster", "info");
                    return info.contains("cluster_state:ok") && info.contains("known_nodes:" + GrowingStore.NODES);
                });
            }
            Dataset.load(servers.get(0).port(), KEYS);
            long started = System.nanoTime();
            manage("rebalance", first, "--cluster-use-empty-masters", "--cluster-pipeline", "1000");
            double seconds = (double) (System.nanoTime() - started) / 1e9;
            return new Result(name, Long.parseLong(ask(last, "dbsize")), seconds);
        } finally {
            servers.forEach(Server::close);
            Program.run(new ProcessBuilder("rm", "-r", folder.toString()));
        }
    }

    private static String ask(Server server, Object... command) {
        try (RespClient client = new RespClient(server.port())) {
            return client.text(command);
        }
    }

    private static void manage(String... arguments) {
        ProcessBuilder command = new ProcessBuilder("redis-cli", "--cluster-yes", "--cluster");
        command.command().addAll(List.of(arguments));
        Program.run(command);
    }
}
