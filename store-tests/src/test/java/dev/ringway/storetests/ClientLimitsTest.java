package dev.ringway.storetests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Await;
import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What clients can ask of nodes that have a small heap and may open 1,024 files. The third has no cluster address. */
class ClientLimitsTest {
    private static final LocalCluster STORE = new LocalCluster(3);
    private static final int MONITOR_PORT = Ports.free();
    private static final int FLOOD = 1050;

    @BeforeAll
    static void start() {
        STORE.up().down();
        STORE.configure(1, "monitor: 127.0.0.1:" + MONITOR_PORT);
        STORE.configure(3, "cluster_port: " + STORE.port(3));
        up();
    }

    private static void up() {
        ProcessBuilder up = STORE.command("up", "--dir", STORE.folder().toString());
        up.command().addAll(0, List.of("sh", "-c", "ulimit -n 1024 && exec \"$@\"", "sh"));
        up.environment().merge("RINGWAY_JAVA_OPTS", " -Xmx256m", String::concat);
        Program.run(up);
    }

    @AfterAll
    static void stop() {
        STORE.close();
    }

    @BeforeEach
    void empty() {
        Await.until("the store is empty", () -> {
            try (RespClient client = STORE.client(1)) {
                return client.text("flushall").equals("OK");
            }
        });
    }

    private static void write(RespClient client, int count, IntFunction<String> key) {
        for (int from = 0; from < count; from += 1000) {
            assertThat(client.pipeline(IntStream.range(from, Math.min(count, from + 1000))
                            .mapToObj(number -> List.of("set", key.apply(number), "v"))
                            .toList()))
                    .containsOnly("OK");
        }
    }

    @Test
    void withoutEveryClusterAddressTheStoreIsOneShardAndKeysCountOnce() {
        try (RespClient client = STORE.client(2)) {
            Await.until("there is one shard", () -> ((List<?>) client.call("cluster", "slots")).size() == 1);
            assertThat(client.text("cluster", "nodes"))
                    .containsOnlyOnce("master")
                    .doesNotContain("127.1.0.1");
        }
        RealClientsTest.countEachKeyOnce(STORE);
        try (RespClient stale = STORE.clusterClient(2);
                RespClient client = STORE.client(2)) {
            assertThat(stale.text("flushall")).startsWith("-ERR a node has no address for cluster clients");
            STORE.kill(1);
            Await.until(
                    "the next node has the shard",
                    () -> client.text("cluster", "nodes").contains("myself,master"));
        } finally {
            up();
        }
    }

    @Test
    void aScanOverTombstonesTakesAFewShortCallsWithCursorsThatFitADouble() {
        try (RespClient client = STORE.client(1)) {
            write(client, 100_000, number -> (number % 2 == 0 ? "{crowded}" : "") + number);
            assertThat(client.text("flushall")).isEqualTo("OK");
            IntFunction<String> kept = number -> (number % 2 == 0 ? "{crowded}kept" : "kept") + number;
            write(client, 6, kept);

            Set<Object> found = new HashSet<>();
            int calls = 0;
            double cursor = 0;
            do {
                long before = client.info("forwarded");
                List<?> page = (List<?>) client.call("scan", (long) cursor);
                assertThat(client.info("forwarded") - before).as("pages").isLessThan(25_000);
                assertThat(Long.parseLong((String) page.get(0))).isLessThan(1L << 53);
                cursor = Double.parseDouble((String) page.get(0));
                found.addAll((List<?>) page.get(1));
                calls++;
            } while (cursor != 0);
            assertThat(found)
                    .containsExactlyInAnyOrder(
                            IntStream.range(0, 6).mapToObj(kept).toArray());
            assertThat(calls).isBetween(2, 200);
            assertThat(client.call("randomkey")).isIn(found);
            assertThat(client.call("dbsize")).isEqualTo(6L);
            assertThat(client.text("keys", "*?".repeat(500))).isEqualTo("[]");
        }
    }

    @Test
    void keysThatDoNotFitTheHeapAreRefusedAndCanBeScanned() {
        try (RespClient client = STORE.client(1)) {
            String name = "k".repeat(60_000);
            IntStream.range(0, 400)
                    .forEach(number ->
                            assertThat(client.text("set", name + number, 1)).isEqualTo("OK"));
            assertThat(client.text("keys", "*")).startsWith("-ERR").endsWith("use SCAN");
            assertThat((List<?>) client.call("keys", "*77")).hasSize(4);
            int found = 0;
            Object cursor = "0";
            do {
                List<?> page = (List<?>) client.call("scan", cursor, "count", 10_000);
                cursor = page.get(0);
                found += ((List<?>) page.get(1)).size();
            } while (!cursor.equals("0"));
            assertThat(found).isEqualTo(400);
        }
    }

    @Test
    void aPipelineOfLargeValuesArrivesWholeAndOthersSeeNoError() {
        String value = "v".repeat(15 << 20);
        try (RespClient client = STORE.client(1);
                RespClient other = STORE.client(1)) {
            // One for each coordinator.
            List<String> keys = List.of("a", "b", "c");
            keys.forEach(key -> assertThat(client.text("set", key, value)).isEqualTo("OK"));
            write(client, 100, number -> "small" + number);
            client.write(IntStream.range(0, 40)
                    .mapToObj(number -> RespClient.frame("get", keys.get(number % 3)))
                    .collect(Collectors.joining()));
            CompletableFuture<Long> whole = CompletableFuture.supplyAsync(() -> IntStream.range(0, 40)
                    .filter(number -> value.equals(client.readValue()))
                    .count());
            for (int number = 0; !whole.isDone(); number++) {
                assertThat(other.text("get", "small" + number % 100)).isEqualTo("v");
            }
            assertThat(whole.join()).isEqualTo(40);
        }
    }

    @Test
    void aFloodOfConnectionsLeavesRoomForFilesPeersProbesAndTheOperator() throws IOException {
        assertThat(Files.readString(STORE.folderOf(1).resolve("log")))
                .containsPattern("max_clients is \\d{3}, not 10000, as this process may open only 1024 files");
        List<RespClient> flood = new ArrayList<>();
        try (RespClient client = STORE.client(1)) {
            client.call("ping");
            long pid = STORE.pid(1);
            open(flood, () -> STORE.client(1), "");
            open(flood, () -> STORE.clusterClient(1), "");
            open(flood, () -> new RespClient(MONITOR_PORT), "");
            open(flood, () -> STORE.client(1), "GET /health HTTP/1.1\r\n");
            open(flood, () -> STORE.client(1), "\0");
            assertThat(flood.get(FLOOD - 1).readLine()).isEqualTo("-ERR max number of clients reached");
            assertThat(flood.get(2 * FLOOD - 1).readLine()).isEqualTo("-ERR max number of clients reached");

            // More than fills RocksDB's write buffer, so that it opens files.
            String value = "v".repeat(1 << 20);
            IntStream.range(0, 40)
                    .forEach(key -> assertThat(client.text("set", key, value)).isEqualTo("OK"));
            STORE.kill(2);
            Await.until("the peer is missed", () -> client.info("members_down") == 1);
            up();
            Await.until("the peer is back", () -> client.info("members_down") == 0);
            for (int port : List.of(MONITOR_PORT, STORE.port(1))) {
                try (RespClient probe = new RespClient(port)) {
                    probe.write("GET /health HTTP/1.1\r\n\r\n");
                    assertThat(probe.readLine()).contains("200");
                }
            }
            Program.run(STORE.command("cluster", "status", "--wait", "2m", "--map", STORE.folder() + "/map.json"));
            assertThat(client.info("process_id")).isEqualTo(pid);
            assertThat(client.info("connected_clients")).isGreaterThanOrEqualTo(client.info("maxclients"));
            assertThat(Files.readString(STORE.folderOf(1).resolve("log"))).doesNotContain("Too many open files");
        } finally {
            flood.forEach(RespClient::close);
        }
    }

    private static void open(List<RespClient> flood, Supplier<RespClient> connect, String firstBytes) {
        for (int count = 0; count < FLOOD; count++) {
            RespClient connection = connect.get();
            flood.add(connection);
            connection.write(firstBytes);
        }
    }
}
