package dev.ringway.bench.store;

import dev.ringway.bench.Table;
import dev.ringway.testing.RespClient;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one plain client waits for each kind of command, at a usual size and at ten times that. */
final class Features {
    private static final int PIPELINE = 1000;
    private static final String VALUE = "v".repeat(100);

    private final RespClient client;
    private final Map<String, Double> millis = new LinkedHashMap<>();

    private Features(RespClient client) {
        this.client = client;
    }

    static void compare(int ourPort, int valkeyPort) {
        measure(ourPort, 1); // Warms up.
        List<Map<String, Double>> columns =
                List.of(measure(ourPort, 1), measure(ourPort, 10), measure(valkeyPort, 1), measure(valkeyPort, 10));
        Table table = new Table("Work", "Ours, ms", "At ten times", "Valkey, ms", "At ten times");
        for (String work : columns.get(0).keySet()) {
            Stream<String> figures = columns.stream().map(column -> Table.figure(column.getOrDefault(work, 0.0)));
            table.add(Stream.concat(Stream.of(work), figures).toArray(String[]::new));
        }
        table.print();
    }

    private static Map<String, Double> measure(int port, int scale) {
        try (RespClient client = new RespClient(port)) {
            Features features = new Features(client);
            features.allKeys(100_000 * scale);
            features.transactions(10_000 * scale);
            features.hash(10_000 * scale);
            return features.millis;
        }
    }

    private void allKeys(int keys) {
        client.call("flushall");
        pipeline(
                "`SET` with `EX` of 100,000 keys", keys, key -> List.of(List.of("set", key(key), VALUE, "ex", "3600")));
        time("`DBSIZE` then", () -> require(client.text("dbsize").equals("" + keys)));
        time("A whole `SCAN`, `COUNT 1000`", () -> require(scan() == keys));
        time(
                "`KEYS` that matches none",
                () -> require(client.text("keys", "none*").equals("[]")));
        List<String> mget = words(List.of("mget"), keys / 100, key -> List.of(key(key)));
        pipeline("`MGET` of 1,000 keys", 1, none -> List.of(mget));
        pipeline("`FLUSHALL`", 1, none -> List.of(List.of("flushall")));
    }

    private void transactions(int count) {
        IntFunction<List<List<String>>> transfer = tag -> List.of(
                List.of("multi"),
                List.of("decr", "{" + tag + "}a"),
                List.of("incr", "{" + tag + "}b"),
                List.of("exec"));
        pipeline("10,000 transactions on two keys each", count, transfer);
        pipeline("The same, all on the same two keys", count, number -> transfer.apply(0));
        pipeline("`SET` of 10,000 keys of 1 KB", count, key -> List.of(List.of("set", "k".repeat(1000) + key, VALUE)));
    }

    private void hash(int fields) {
        List<String> hset = words(List.of("hset", "hash"), fields, field -> List.of("field" + field, "value" + field));
        pipeline("`HSET` of 10,000 fields", 1, none -> List.of(hset));
        pipeline("1,000 `HGET` on that hash", 1000, field -> List.of(List.of("hget", "hash", "field" + field)));
        pipeline("1,000 `HINCRBY` on it", 1000, number -> List.of(List.of("hincrby", "hash", "count", "1")));
    }

    /** Not ASCII, and in UTF-8 as the client sends each character as one byte. */
    private static String key(int number) {
        return "cl\u00c3\u00a9:" + number;
    }

    private static List<String> words(List<String> first, int count, IntFunction<List<String>> more) {
        return Stream.concat(
                        first.stream(), IntStream.range(0, count).mapToObj(more).flatMap(List::stream))
                .toList();
    }

    private int scan() {
        int keys = 0;
        String cursor = "0";
        do {
            List<?> page = (List<?>) Objects.requireNonNull(client.call("scan", cursor, "count", 1000));
            cursor = (String) page.get(0);
            keys += ((List<?>) page.get(1)).size();
        } while (!cursor.equals("0"));
        return keys;
    }

    private void pipeline(String work, int count, IntFunction<List<List<String>>> commands) {
        time(work, () -> {
            List<List<String>> batch = new ArrayList<>();
            for (int number = 0; number < count; number++) {
                batch.addAll(commands.apply(number));
                if (batch.size() >= PIPELINE || number == count - 1) {
                    require(client.pipeline(batch).stream().noneMatch(Features::isError));
                    batch.clear();
                }
            }
        });
    }

    private static boolean isError(@Nullable Object reply) {
        return reply instanceof String text && text.startsWith("-");
    }

    private void time(String work, Runnable run) {
        long started = System.nanoTime();
        run.run();
        millis.put(work, (System.nanoTime() - started) / 1e6);
    }

    private static void require(boolean right) {
        if (!right) {
            throw new IllegalStateException("a reply was wrong");
        }
    }
}
