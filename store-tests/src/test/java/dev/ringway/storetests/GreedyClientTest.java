package dev.ringway.storetests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Await;
import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.OperatingSystemMXBean;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Commands that ask much of three real nodes, each of which has an eighth of the usual heap. */
class GreedyClientTest {
    private static final int NODES = 3;
    private static final long LARGE = (15 << 20) - 1000;
    private static final long SECOND = 1_000_000_000;
    private static final LocalCluster STORE = new LocalCluster(NODES);
    private static final ExecutorService THREADS = Executors.newCachedThreadPool();

    @BeforeAll
    static void start() {
        ProcessBuilder up = STORE.command(
                "up", "--port", "" + STORE.port(1), "--dir", STORE.folder().toString());
        up.environment().put("RINGWAY_JAVA_OPTS", "-Xmx128m");
        Program.run(up);
    }

    @AfterAll
    static void stop() {
        THREADS.shutdownNow();
        STORE.close();
    }

    @AfterEach
    void everyNodeStillServes() {
        for (int node = 1; node <= NODES; node++) {
            assertThat(call(node, List.of("set", "alive", node))).isEqualTo("OK");
        }
    }

    private static Object call(int node, List<?> command) {
        return pipeline(node, List.of(command)).get(0);
    }

    private static List<Object> pipeline(int node, List<? extends List<?>> commands) {
        try (RespClient client = STORE.client(node)) {
            return client.pipeline(commands);
        }
    }

    private static List<List<?>> each(int count, IntFunction<List<?>> command) {
        return IntStream.range(0, count).mapToObj(command).toList();
    }

    private static Object transaction(int node, List<? extends List<?>> commands) {
        List<List<?>> all = new ArrayList<>(commands);
        all.add(0, List.of("multi"));
        all.add(List.of("exec"));
        return pipeline(node, all).get(all.size() - 1);
    }

    private static List<String> onKeys(String command, String prefix, int count) {
        return Stream.concat(Stream.of(command), IntStream.range(0, count).mapToObj(key -> prefix + key))
                .toList();
    }

    private static void fillHash(String key) {
        for (int part = 0; part < 30; part++) {
            List<Object> command = new ArrayList<>(List.of("hset", key));
            IntStream.range(part * 10_000, (part + 1) * 10_000)
                    .forEach(field -> command.addAll(List.of("field" + field, field)));
            assertThat(call(1, command)).isEqualTo(10_000L);
        }
    }

    /** Runs a pipeline beside modest clients of every node, on the slot of the tag {@code p} and on others. */
    private static List<Object> besideOthers(int node, List<List<?>> commands) {
        AtomicBoolean done = new AtomicBoolean();
        List<CompletableFuture<Long>> pauses = IntStream.rangeClosed(1, NODES)
                .boxed()
                .flatMap(other -> Stream.<IntFunction<String>>of(turn -> "{p}counter", turn -> "counter" + turn % 20)
                        .map(keys -> CompletableFuture.supplyAsync(() -> longestPause(other, keys, done), THREADS)))
                .toList();
        try (RespClient client = STORE.client(node);
                RespClient watcher = STORE.client(node)) {
            // Small replies first, after which a node takes the most requests of a connection at once.
            client.pipeline(Collections.nCopies(2000, List.of("get", "{p}absent")));
            assertThat(watcher.call("watch", "{p}absent")).isEqualTo("OK");
            List<Object> result = client.pipeline(commands);
            done.set(true);
            pauses.forEach(pause -> assertThat(pause.join()).isLessThan(aSecondAtThisLoad()));
            assertThat(watcher.pipeline(List.of(List.of("multi"), List.of("get", "{p}absent"), List.of("exec")))
                            .get(2))
                    .as("the reply to an EXEC that a change of coordinator would abort")
                    .isNotNull();
            return result;
        } finally {
            done.set(true);
        }
    }

    /** A node that has a third of a processor takes three times as long over everything. */
    private static long aSecondAtThisLoad() {
        OperatingSystemMXBean system = ManagementFactory.getOperatingSystemMXBean();
        return (long) (SECOND * (1 + Math.max(0, system.getSystemLoadAverage()) / system.getAvailableProcessors()));
    }

    private static long longestPause(int node, IntFunction<String> keys, AtomicBoolean done) {
        long longest = 0;
        try (RespClient client = STORE.client(node)) {
            for (int turn = 0; !done.get(); turn++) {
                long began = System.nanoTime();
                assertThat(client.call("incr", keys.apply(turn))).isInstanceOf(Long.class);
                longest = Math.max(longest, System.nanoTime() - began);
                LockSupport.parkNanos(SECOND / 50);
            }
        }
        return longest;
    }

    @Test
    void aTransactionPastTheLimitOfWritesIsRefusedOnEveryNode() {
        for (int node = 1; node <= NODES; node++) {
            assertThat(transaction(node, each(100, key -> List.of("setrange", "{w}" + key, LARGE, "x"))))
                    .asString()
                    .startsWith("-ERR too large")
                    .contains("16 MiB");
        }
        assertThat(call(1, onKeys("exists", "{w}", 100))).isEqualTo(0L);
    }

    @Test
    void keysWhoseValuesOutweighTheHeapCanBeCountedWatchedAndDeletedTogether() {
        int keys = 200;
        assertThat(pipeline(1, each(keys, key -> List.of("setrange", "{m}" + key, 999_999, "x"))))
                .containsOnly(1_000_000L);
        for (int node = 1; node <= 2; node++) {
            assertThat(call(node, onKeys("mget", "{m}", keys)))
                    .isEqualTo("-ERR the reply would be larger than 16 MiB, the limit");
            assertThat(call(node, onKeys("exists", "{m}", keys + 1))).isEqualTo((long) keys);
        }
        assertThat(call(3, onKeys("watch", "{m}", keys))).isEqualTo("OK");
        List<String> questions = List.of("type", "ttl", "strlen", "touch");
        List<Object> answers = List.of("string", -1L, 1_000_000L, 1L);
        assertThat(transaction(3, each(keys, key -> List.of(questions.get(key % 4), "{m}" + key))))
                .isEqualTo(IntStream.range(0, keys)
                        .mapToObj(key -> answers.get(key % 4))
                        .toList());
        assertThat(transaction(3, each(40, key -> List.of("getrange", "{m}" + key, -1, -1))))
                .isEqualTo(Collections.nCopies(40, "x"));
        assertThat(call(2, onKeys("del", "{m}", keys))).isEqualTo((long) keys);
        assertThat(call(1, onKeys("exists", "{m}", keys))).isEqualTo(0L);
    }

    @Test
    void tooManyKeysTooLargeAReplyAndTooLongATransactionAreRefused() {
        assertThat(call(1, onKeys("exists", "{k}", 100_001)))
                .asString()
                .startsWith("-ERR too large")
                .contains("keys of one slot");
        call(1, List.of("hset", "{k}hash", "field", "v".repeat(100_000)));
        assertThat(call(2, List.of("hrandfield", "{k}hash", -1_000_000, "withvalues")))
                .asString()
                .startsWith("-ERR the reply would be larger");
        call(1, List.of("mset", "{k}a", "a".repeat(1000), "{k}b", "b".repeat(1000)));
        List<List<?>> slow = new ArrayList<>(each(5000, turn -> List.of("lcs", "{k}a", "{k}b", "len")));
        slow.add(0, List.of("set", "{k}written", 1));
        assertThat(transaction(3, slow)).asString().startsWith("-ERR too large").contains("half a second");
        assertThat(call(1, List.of("get", "{k}written"))).isNull();
    }

    @Test
    void pipelinesOnALargeStringHoldUpNobody() {
        call(1, List.of("setrange", "{p}string", LARGE - 1, "x"));
        // At least one of two nodes forwards.
        for (int node = 1; node <= 2; node++) {
            long length = LARGE + (node - 1) * 10L;
            List<List<?>> commands = each(
                    310, turn -> turn < 300 ? List.of("strlen", "{p}string") : List.of("append", "{p}string", "y"));
            assertThat(besideOthers(node, commands))
                    .isEqualTo(LongStream.range(0, 310)
                            .mapToObj(turn -> length + Math.max(0, turn - 299))
                            .toList());
        }
        assertThat(((String) call(3, List.of("get", "{p}string"))).length()).isEqualTo(LARGE + 20);
    }

    @Test
    void pipelinesOnALargeHashHoldUpNobody() {
        fillHash("{p}hash");
        for (int node = 2; node <= 3; node++) {
            long before = 299_999 + (node - 2) * 100L;
            List<List<?>> commands = each(
                    400,
                    turn -> turn < 300
                            ? List.of("hget", "{p}hash", "field299999")
                            : List.of("hincrby", "{p}hash", "field299999", 1));
            assertThat(besideOthers(node, commands))
                    .isEqualTo(LongStream.range(0, 400)
                            .<Object>mapToObj(
                                    turn -> turn < 300 ? (Object) ("" + before) : (Object) (before + turn - 299))
                            .toList());
        }
    }

    @Test
    void aCommandOnVeryManySlotsKeepsItsPlaceInThePipeline() {
        List<Object> replies = besideOthers(
                1,
                List.of(
                        List.of("set", "wide0", "first"),
                        List.of("set", "wide2999", "last"),
                        onKeys("mget", "wide", 3000),
                        onKeys("del", "wide", 50_000),
                        List.of("set", "wide0", "later"),
                        List.of("set", "wide2999", "later"),
                        onKeys("exists", "wide", 3000)));
        List<String> values = new ArrayList<>(Collections.nCopies(3000, null));
        values.set(0, "first");
        values.set(2999, "last");
        assertThat(replies).containsExactly("OK", "OK", values, 2L, "OK", "OK", 2L);
    }

    @Test
    void aPipelineOfLargeMgetsAcrossSlotsIsSlowedAndAnswered() {
        pipeline(1, each(8, key -> List.of("setrange", "part" + key, 499_999, key)));
        List<String> values = IntStream.range(0, 8)
                .mapToObj(key -> "\0".repeat(499_999) + key)
                .toList();
        try (RespClient client = STORE.client(1)) {
            String mget = RespClient.frame(onKeys("mget", "part", 8).toArray());
            client.write(mget.repeat(32) + "ping\r\n");
            for (int turn = 0; turn < 32; turn++) {
                assertThat(values.equals(client.readValue()))
                        .as("reply %d", turn)
                        .isTrue();
            }
            assertThat(client.readValue()).isEqualTo("PONG");
        }
    }

    @Test
    void theReadsOfAClientThatHasGoneAreDropped() {
        call(1, List.of("setrange", "gone", LARGE - 1, "x"));
        for (int node = 1; node <= 2; node++) {
            try (RespClient client = STORE.client(node)) {
                client.pipeline(Collections.nCopies(100, List.of("ping")));
                client.write("get gone\r\n".repeat(1000) + "incr {gone}after\r\n");
            }
        }
        // Reading 30 GB would take minutes.
        Await.until(
                "the writes behind them have run",
                Duration.ofSeconds(30),
                () -> "2".equals(call(3, List.of("get", "{gone}after"))));
    }

    @Test
    void reportsOnTheServerHoldUpNobody() {
        assertThat(besideOthers(1, each(2000, turn -> List.of("cluster", "info"))))
                .allMatch(reply -> reply.toString().startsWith("cluster_state:ok"));
        assertThat(transaction(1, each(32, turn -> List.of("cluster", "info")))).isInstanceOf(List.class);
        assertThat(transaction(1, each(33, turn -> List.of("cluster", "info"))))
                .asString()
                .startsWith("-EXECABORT");
    }

    @Test
    void manyDeepPipelinesAreSlowedAndNoneIsRefused() {
        List<RespClient> clients =
                Stream.generate(() -> STORE.client(1)).limit(50).toList();
        try {
            // Small replies first, after which a node takes the most requests of a connection at once.
            clients.forEach(client -> client.pipeline(Collections.nCopies(100, List.of("ping"))));
            clients.forEach(client -> client.write("incr deep\r\n".repeat(1000)));
            for (RespClient client : clients) {
                assertThat(Stream.generate(client::readValue).limit(1000)).hasOnlyElementsOfType(Long.class);
            }
            assertThat(call(2, List.of("get", "deep"))).isEqualTo("50000");
        } finally {
            clients.forEach(RespClient::close);
        }
    }

    @Test
    void manyClientsThatAreEachWithinTheLimitsWaitTheirTurn() throws IOException {
        List<CompletableFuture<Object>> replies = IntStream.range(0, 12)
                .mapToObj(key -> CompletableFuture.supplyAsync(
                        () -> call(1 + key % NODES, List.of("setrange", "crowd" + key, (8 << 20) - 1, "x")), THREADS))
                .toList();
        assertThat(replies.stream().map(CompletableFuture::join)).containsOnly(8L << 20);
        for (int node = 1; node <= NODES; node++) {
            assertThat(Files.readString(STORE.folderOf(node).resolve("log"))).doesNotContain("memory");
        }
    }
}
