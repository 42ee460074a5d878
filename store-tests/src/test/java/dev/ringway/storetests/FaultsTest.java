package dev.ringway.storetests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.plan.SlotTable;
import dev.ringway.testing.Await;
import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Real processes that are killed, paused and stopped. */
class FaultsTest {
    @AutoClose
    private static final LocalCluster CLUSTER = new LocalCluster(3);

    @BeforeEach
    void startWhatIsDown() {
        CLUSTER.up();
    }

    private static List<String> keysOfFirstNode(String prefix, int count) {
        return IntStream.iterate(0, number -> number + 1)
                .mapToObj(number -> prefix + number)
                .filter(key -> SlotTable.slotOf(key) < 5000)
                .limit(count)
                .toList();
    }

    @Test
    void historiesStayLinearizableThroughKillsAndPausesOfOneAndOfAll() throws IOException, InterruptedException {
        String map = Files.readString(CLUSTER.folder().resolve("map.json"));
        try (Workload load = new Workload(CLUSTER, 3, "register:")) {
            load.awaitProgress();
            CLUSTER.kill(1);
            load.awaitProgress();
            CLUSTER.up();
            load.awaitProgress();

            CLUSTER.signal("STOP", 2);
            load.awaitProgress();
            CLUSTER.signal("CONT", 2);
            load.awaitProgress();

            CLUSTER.signal("STOP", 1, 2, 3);
            Thread.sleep(1500); // The fault itself: longer than a node may be silent.
            CLUSTER.signal("CONT", 1, 2, 3);
            load.awaitProgress();

            // The way in which a store with asynchronous copies loses writes.
            CLUSTER.signal("STOP", 3);
            load.awaitProgress();
            CLUSTER.kill(1);
            CLUSTER.signal("CONT", 3);
            load.awaitProgress();

            CLUSTER.kill(2, 3);
            CLUSTER.up();
            load.awaitProgress();
            CLUSTER.kill(1, 2, 3);
            CLUSTER.up();
            load.awaitProgress();
            load.verify();
        }
        assertThat(CLUSTER.folder().resolve("map.json")).hasContent(map);
    }

    @Test
    void aMinorityRefusesAndWhatItRefusedNeverHappens() {
        try (RespClient client = CLUSTER.client(1)) {
            client.call("set", "a", "before");
            CLUSTER.kill(2, 3);
            Await.until("the node has noticed", () -> CLUSTER.info(1, "slots_without_quorum") == SlotTable.SLOTS);
            assertThat(client.pipeline(List.of(List.of("set", "a", "refused"), List.of("get", "b"))))
                    .allSatisfy(reply -> assertThat(reply).asString().startsWith("-CLUSTERDOWN"));
            CLUSTER.up();
            assertThat(client.text("get", "a")).isEqualTo("before");
        }
    }

    @Test
    void anOverloadedNodeRefusesWritesWhichNeverHappenAndKeepsThoseThatItTook() {
        List<String> keys = keysOfFirstNode("overload:", 300);
        String value = "v".repeat(100_000);
        CLUSTER.kill(1);
        // It admits commands up to a tenth of its heap.
        try (Program small = CLUSTER.run(1, "-Xmx128m").awaitOutput("is ready");
                RespClient client = CLUSTER.client(1)) {
            client.pipeline(keys.stream().map(key -> List.of("set", key, "old")).toList());
            List<String> replies = floodWhileNoQuorumAnswers(keys, value);
            assertThat(replies).as(small.output()).contains("-TRYAGAIN the node is overloaded");

            Await.until("every slot serves", () -> client.call("dbsize") instanceof Long);
            for (int at = 0; at < keys.size(); at++) {
                String reply = replies.get(at);
                List<Long> possible = reply.equals("OK")
                        ? List.of(100_000L)
                        : reply.startsWith("-ERR outcome unknown") ? List.of(100_000L, 3L) : List.of(3L);
                assertThat(client.call("strlen", keys.get(at))).as(reply).isIn(possible);
            }
            assertThat(client.pipeline(
                            keys.stream().map(key -> List.of("del", key)).toList()))
                    .containsOnly(1L);
        }
    }

    /** A connection for each write, since a single one would only be made to wait. */
    private static List<String> floodWhileNoQuorumAnswers(List<String> keys, String value) {
        List<RespClient> writers = keys.stream().map(key -> CLUSTER.client(1)).toList();
        CLUSTER.signal("STOP", 2, 3);
        try {
            IntStream.range(0, keys.size()).forEach(at -> writers.get(at).send("set", keys.get(at), value));
            String last = String.valueOf(writers.get(keys.size() - 1).readValue());
            CLUSTER.signal("CONT", 2, 3);
            return Stream.concat(
                            writers.stream().limit(keys.size() - 1L).map(writer -> String.valueOf(writer.readValue())),
                            Stream.of(last))
                    .toList();
        } finally {
            CLUSTER.signal("CONT", 2, 3);
            writers.forEach(RespClient::close);
        }
    }

    @Test
    void aFolderThatIsRolledBackInPlaceStopsItsNode() {
        Path data = CLUSTER.folderOf(2);
        CLUSTER.kill(2);
        Program.run(data, "cp", "-a", "rocksdb", "snapshot");
        try (RespClient client = CLUSTER.up().client(2)) {
            IntStream.range(0, 200).forEach(key -> client.call("set", "since:" + key, key));
        }
        CLUSTER.kill(2);
        Program.run(data, "sh", "-c", "mv rocksdb current && mv snapshot rocksdb");
        try (Program node = CLUSTER.run(2)) {
            assertThat(node.awaitExit()).as(node.output()).isOne();
            assertThat(node.output())
                    .contains("has lost writes that its peers saw it store", "cluster replace node-2 node-2 --map /")
                    .doesNotContain("is ready", "Exception");
        } finally {
            Program.run(data, "sh", "-c", "rm -r rocksdb && mv current rocksdb");
        }
    }

    @Test
    void aWriteLeftInAPausedNodeCannotOvertakeALaterOne() {
        String key = keysOfFirstNode("overtaken:", 1).get(0);
        try (RespClient client = CLUSTER.client(2)) {
            client.call("set", key, "first");
            CLUSTER.signal("STOP", 1);
            assertThat(client.text("set", key, "stale")).matches("-ERR outcome unknown.*|OK");
            Await.until(
                    "a later write is done",
                    () -> client.text("set", key, "later").equals("OK"));
            CLUSTER.signal("CONT", 1);
            Await.until("the node has its slots back", () -> CLUSTER.info(2, "slots_serving") < 5500);
            assertThat(client.text("get", key)).isEqualTo("later");
        }
    }

    @Test
    void aCleanRestartCostsOtherNodesClientsNothingAndTellsAStaleClusterClient() throws IOException {
        List<String> keys = keysOfFirstNode("restart:", 600);
        List<List<String>> reads =
                keys.stream().map(key -> List.of("exists", key)).toList();
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> counting = CompletableFuture.runAsync(() -> countUntil(done, keys.get(0)));
        CLUSTER.signal("TERM", 1);
        Await.until(
                "the node has stopped", () -> !Files.exists(CLUSTER.folderOf(1).resolve("pid")));
        Await.until(
                "the others serve all slots",
                () -> CLUSTER.info(2, "slots_serving") + CLUSTER.info(3, "slots_serving") == SlotTable.SLOTS);
        try (RespClient follower = new RespClient(new Socket("127.1.0.1", CLUSTER.port(2)));
                RespClient plain = CLUSTER.client(2)) {
            List<Object> routes = follower.pipeline(reads);
            List<List<String>> own = IntStream.range(0, reads.size())
                    .filter(at -> routes.get(at) instanceof Long)
                    .mapToObj(reads::get)
                    .toList();
            assertThat(own).hasSizeGreaterThan(200);

            CLUSTER.up();
            assertThat(follower.text("get", own.get(0).get(1))).matches("-MOVED \\d+ 127.1.0.1:" + CLUSTER.port(1));
            assertThat(plain.pipeline(own)).allMatch(Long.class::isInstance);
        } finally {
            done.set(true);
        }
        counting.join();
    }

    private static void countUntil(AtomicBoolean done, String key) {
        List<List<String>> increments =
                Stream.generate(() -> List.of("incr", key)).limit(20).toList();
        try (RespClient client = CLUSTER.client(3)) {
            for (long count = 0; !done.get(); ) {
                for (Object reply : client.pipeline(increments)) {
                    assertThat(reply).isEqualTo(++count);
                }
            }
        }
    }
}
