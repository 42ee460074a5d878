package dev.ringway.bench.operations;

import dev.ringway.bench.Table;
import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One command at a time on a hash, which is stored and replicated as one value. */
final class LargeHash {
    private static final List<Integer> SIZES = List.of(1000, 10_000, 100_000);
    private static final int NAMED = 100;
    private static final int TRIES = 101;

    private LargeHash() {}

    static void run() {
        Table table = new Table("Fields", "`HGET`, ms", "`HMGET` of 100, ms", "`HSET`, ms", "`HSET` of 100, ms");
        try (LocalCluster store = new LocalCluster(3).atFullSpeed().up();
                RespClient client = store.client(1)) {
            for (int size : SIZES) {
                client.call(command("hset", size, 1));
                table.add(
                        Table.figure(size),
                        millis(client, command("hget", size, size)),
                        millis(client, command("hmget", size, size / NAMED)),
                        millis(client, command("hset", size, size)),
                        millis(client, command("hset", size, size / NAMED)));
            }
        }
        table.print();
    }

    /** Names every {@code step}th field, and so always the last, which takes longest to find. */
    private static Object[] command(String name, int size, int step) {
        List<String> command = new ArrayList<>(List.of(name, "{b}" + size));
        IntStream.rangeClosed(1, size / step).forEach(at -> {
            command.add("field:" + at * step);
            if (name.equals("hset")) {
                command.add("some value");
            }
        });
        return command.toArray();
    }

    private static String millis(RespClient client, Object[] command) {
        return Table.figure(Table.median(Stream.generate(() -> {
                    long began = System.nanoTime();
                    String reply = client.text(command);
                    if (reply.startsWith("-")) {
                        throw new IllegalStateException(reply);
                    }
                    return (double) (System.nanoTime() - began) / 1e6;
                })
                .limit(TRIES)
                .toList()));
    }
}
