package dev.ringway.bench.operations;

import dev.ringway.bench.Table;
import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import java.util.Base64;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A million keys from Redis into a new store, out to a backup, and into another new store. */
final class Transfer {
    private static final int KEYS = 1_000_000;
    private static final int BATCH = 5000;

    private final Table table = new Table("Command", "Seconds", "Keys a second");

    private Transfer() {}

    static void run() {
        Transfer transfer = new Transfer();
        try (Server redis = Server.redis();
                LocalCluster first = new LocalCluster(3).atFullSpeed();
                LocalCluster second = new LocalCluster(3).atFullSpeed()) {
            fill(redis);
            String file = first.folder().resolve("backup").toString();
            transfer.time(first.up(), "import", redis.address());
            transfer.time(first, "backup", file);
            first.down();
            transfer.time(second.up(), "restore", file);
        }
        transfer.table.print();
    }

    private static void fill(Server redis) {
        SplittableRandom random = new SplittableRandom(1);
        byte[] noise = new byte[75];
        try (RespClient client = new RespClient(redis.port())) {
            for (int first = 0; first < KEYS; first += BATCH) {
                client.pipeline(IntStream.range(first, first + BATCH)
                        .mapToObj(key -> {
                            random.nextBytes(noise);
                            return List.of(
                                    "set", "key:" + key, Base64.getEncoder().encodeToString(noise));
                        })
                        .toList());
            }
        }
    }

    private void time(LocalCluster store, String command, String argument) {
        long began = System.nanoTime();
        String printed = Program.run(store.command(command, argument, "--node", "127.0.0.1:" + store.port(1)));
        double seconds = (double) (System.nanoTime() - began) / 1e9;
        if (!printed.matches("(?s).*(Wrote|Backed up) 1,000,000 keys.*")) {
            throw new IllegalStateException(printed);
        }
        table.add("`" + command + "`", Table.figure(seconds), Table.figure(KEYS / seconds));
    }
}
