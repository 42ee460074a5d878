package dev.ringway.storetests;

import static dev.ringway.storetests.SharedCluster.STORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.plan.SlotTable;
import dev.ringway.testing.Await;
import dev.ringway.testing.Manual;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What differs from one Valkey: slots, the two kinds of client, and the limits. */
class RoutingTest {
    @AutoClose
    private final RespClient plain = STORE.client(1);

    @AutoClose
    private final RespClient other = STORE.client(2);

    private static Object[] command(String name, List<String> keys) {
        return Stream.concat(Stream.of(name), keys.stream()).toArray();
    }

    private List<String> fill(int count) {
        assertThat(plain.text("flushall")).isEqualTo("OK");
        List<String> keys = IntStream.range(0, count)
                .mapToObj(number -> (number % 2 == 0 ? "key:" : "{crowded}:") + number)
                .toList();
        assertThat(plain.pipeline(
                        keys.stream().map(key -> List.of("set", key, key)).toList()))
                .containsOnly("OK");
        return keys;
    }

    @Test
    void theAddressAloneDecidesWhoIsRedirected() {
        assertThat(plain.text("set", "a", 1)).isEqualTo("OK");
        for (String subcommand : List.of("slots", "shards", "nodes")) {
            assertThat(plain.text("cluster", subcommand)).contains("127.1.0.1");
        }
        assertThat(plain.text("cluster", "slots")).doesNotContain("127.0.0.1");
        assertThat(plain.text("mget", "a", "none")).isEqualTo("[1, null]");
        try (RespClient cluster = STORE.clusterClient(2)) {
            String moved = "-MOVED " + SlotTable.slotOf("a") + " 127.1.0.1:" + STORE.port(3);
            Await.until(
                    "the third node has its slots",
                    () -> cluster.text("get", "a").equals(moved));
            assertThat(cluster.text("mget", "a", "b"))
                    .isEqualTo("-CROSSSLOT Keys in request don't hash to the same slot");
        }
        assertThat(Program.run(
                        STORE.folder(), "redis-cli", "-c", "-h", "127.1.0.1", "-p", "" + STORE.port(1), "get", "a"))
                .isEqualTo("1\n");
    }

    @Test
    void nothingThatAPlainClientSaysShrinksTheStore() {
        List<String> keys = fill(300);
        for (String line :
                List.of("readonly", "readwrite", "asking", "cluster nodes", "cluster slots", "cluster shards")) {
            assertThat(other.text((Object[]) line.split(" "))).doesNotStartWith("-");
        }
        assertThat(other.call("dbsize")).isEqualTo(300L);
        assertThat((List<?>) other.call("keys", "*")).hasSize(300);
        assertThat(scan(other, "count", 100)).containsExactlyInAnyOrderElementsOf(keys);
        assertThat(other.text("flushall")).isEqualTo("OK");
        assertThat(plain.call("dbsize")).isEqualTo(0L);
    }

    @Test
    void aBackupRefusesAnAddressThatHasOnlySomeKeys() {
        String file = STORE.folder().resolve("partial.backup").toString();
        try (Program backup = Program.start(STORE.command("backup", file, "--node", "127.1.0.1:" + STORE.port(1)))) {
            assertThat(backup.awaitExit()).isNotZero();
            assertThat(backup.output()).contains("only some of the keys");
        }
    }

    @Test
    void infoGivesSectionsByNameAndTheNumberOfKeys() {
        fill(300);
        Await.until("they are counted", () -> plain.text("info", "keyspace").startsWith("# Keyspace\r\ndb0:keys=300,"));
        assertThat(plain.text("info")).contains("db0:keys=300,", "blocked_clients:0", "# Ringway");
        assertThat(plain.text("info", "clients")).startsWith("# Clients").containsOnlyOnce("#");
        assertThat(plain.info("total_commands_processed")).isGreaterThan(300);
        assertThat(plain.pipeline(List.of(List.of("multi"), List.of("info", "keyspace"), List.of("exec"))))
                .last()
                .asString()
                .contains("keys=300");
        try (Program stat =
                Program.start(STORE.folder(), "stdbuf", "-oL", "redis-cli", "-p", "" + STORE.port(1), "--stat")) {
            assertThat(stat.awaitOutput("\n300 ").output()).doesNotContain("-922");
        }
        for (String command : List.of("client", "cluster", "config")) {
            assertThat(plain.text(command, "help")).contains("Subcommands are");
        }
    }

    @Test
    void aPlainClientsCommandsOnManyKeysAreSplitOrRefusedWhole() {
        List<String> keys = fill(500);
        assertThat(other.call(command("mget", keys))).isEqualTo(keys);
        assertThat(other.call("exists", "key:0", "key:2", "none", "key:0")).isEqualTo(3L);
        assertThat(other.text("mset", "key:0", "x", "key:2", "x")).contains("CROSSSLOT", "hash tag");
        assertThat(other.pipeline(List.of(
                                List.of("multi"), List.of("del", "key:0"), List.of("del", "key:2"), List.of("exec")))
                        .get(3))
                .asString()
                .startsWith("-CROSSSLOT");
        assertThat(other.call(command("del", keys))).isEqualTo(500L);
        assertThat(other.call("randomkey")).isNull();
    }

    @Test
    void everyKeyIsListedAndCountedOnce() {
        List<String> keys = fill(3000);
        assertThat(other.call("dbsize")).isEqualTo(3000L);
        assertThat(scan(other, "count", 70)).isEqualTo(keys.stream().sorted().toList());
        assertThat(scan(other, "match", "key:1?", "count", 2000))
                .containsExactly("key:10", "key:12", "key:14", "key:16", "key:18");
        assertThat(other.text("keys", "key:2[0]")).isEqualTo("[key:20]");
        assertThat(other.text("randomkey")).isIn(keys);
        plain.call("hset", "only-hash", "f", "v");
        assertThat(scan(other, "type", "hash", "count", 5000)).containsExactly("only-hash");

        Await.until(
                "the nodes' shares add up",
                () -> IntStream.rangeClosed(1, 3).mapToLong(RoutingTest::share).sum() == 3001);
    }

    private static long share(int node) {
        try (RespClient client = STORE.clusterClient(node)) {
            return (Long) client.call("dbsize");
        }
    }

    private static List<String> scan(RespClient client, Object... options) {
        List<String> found = new ArrayList<>();
        Object cursor = "0";
        do {
            List<?> page = (List<?>) client.call(
                    Stream.concat(Stream.of("scan", cursor), Stream.of(options)).toArray());
            cursor = page.get(0);
            ((List<?>) page.get(1)).forEach(key -> found.add((String) key));
        } while (!cursor.equals("0"));
        return found.stream().sorted().toList();
    }

    @Test
    void aPipelineOnOneKeyKeepsItsOrderThroughAnotherNode() {
        plain.call("del", "a");
        assertThat(plain.pipeline(
                        Stream.generate(() -> List.of("incr", "a")).limit(5000).toList()))
                .isEqualTo(LongStream.rangeClosed(1, 5000).boxed().toList());
    }

    @Test
    void aWatchSeesAWriteThroughAnotherNodeEvenIfItIsUndone() {
        plain.call("del", "watched");
        plain.call("watch", "watched");
        other.call("set", "watched", 1);
        other.call("del", "watched");
        List<List<String>> transaction = List.of(List.of("multi"), List.of("set", "watched", "2"), List.of("exec"));
        assertThat(plain.pipeline(transaction)).last().isNull();
        assertThat(plain.text("watch", "watched", "b")).startsWith("-CROSSSLOT");
        assertThat(plain.pipeline(transaction))
                .last()
                .as("after a watch that failed")
                .isNull();
        assertThat(plain.pipeline(transaction)).last().isEqualTo(List.of("OK"));
    }

    @Test
    void theManualsLockIsTakenExtendedAndReleased() {
        List<Object[]> steps = Manual.page("docs/store-commands.md")
                .block("", "lock:report")
                .lines()
                .map(line -> (Object[]) line.replaceFirst(" {2,}.*", "").split(" "))
                .toList();
        assertThat(steps.stream().map(plain::text)).containsExactly("OK", "OK", "1");
        other.call("set", "lock:report", "another's");
        assertThat(steps.stream().map(plain::call)).containsExactly(null, null, 0L);
    }

    @Test
    void aKeyExpiresOnEveryNode() {
        plain.call("set", "brief", 1, "px", 50);
        Await.until("the key has gone", () -> other.call("get", "brief") == null);
        assertThat(plain.call("ttl", "brief")).isEqualTo(-2L);
    }

    @Test
    void whatIsPastALimitOrNotOfferedIsRefusedAndTheConnectionStays() {
        String largest = "v".repeat(15 << 20);
        assertThat(plain.text("set", "{a}large", largest)).isEqualTo("OK");
        assertThat(other.text("get", "{a}large").equals(largest)).isTrue();
        assertThat(plain.text("append", "{a}large", "v")).contains("maximum allowed size (15 MiB)");
        assertThat(plain.text("setrange", "{a}far", Long.MAX_VALUE, "v")).contains("maximum allowed size");
        assertThat(plain.text(command(
                        "mget", Stream.generate(() -> "{a}large").limit(1000).toList())))
                .contains("larger than 64 MiB");
        assertThat(plain.text("set", "k".repeat(70_000), 1)).contains("a key may have 64 KiB");
        assertThat(plain.call("del", "{a}large")).isEqualTo(1L);
        for (String line : List.of("eval x 0", "lpush l a", "sadd s a", "subscribe c", "script load x")) {
            assertThat(plain.text((Object[]) line.split(" "))).startsWith("-ERR Ringway does not support");
        }
        assertThat(plain.text("nonsense")).startsWith("-ERR unknown command");
        assertThat(plain.text("ping")).isEqualTo("PONG");
    }
}
