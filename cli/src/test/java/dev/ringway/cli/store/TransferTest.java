package dev.ringway.cli.store;

import static dev.ringway.cli.store.Stores.THREE;
import static dev.ringway.cli.store.Stores.on;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cli.Cli;
import dev.ringway.net.transport.Address;
import dev.ringway.store.client.Login;
import dev.ringway.store.transfer.BackupFile;
import dev.ringway.store.transfer.Onlooker;
import dev.ringway.store.transfer.Store;
import dev.ringway.store.transfer.Tally;
import dev.ringway.store.transfer.Transfers;
import dev.ringway.testing.Await;
import dev.ringway.testing.Certificate;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.Ports;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class TransferTest {
    private static final long FAR_OFF = 7_258_118_400_000L;
    private static final int KEYS = 5000;

    @AutoClose
    private final RespClient client = THREE.client(3);

    @TempDir
    Path folder;

    @BeforeEach
    void empty() {
        assertThat(client.text("flushall")).isEqualTo("OK");
    }

    private static List<Object> write(int key) {
        return switch (key % 3) {
            case 0 -> List.of("set", "k" + key, key);
            case 1 -> List.of("set", "k" + key, "v".repeat(key % 300), "pxat", FAR_OFF + key);
            default -> List.of("hset", "k" + key, "a", key, "b", "x".repeat(key % 50));
        };
    }

    private static void fill(RespClient server) {
        server.pipeline(IntStream.range(0, KEYS).mapToObj(TransferTest::write).toList());
    }

    private static List<@Nullable Object> contents(RespClient server) {
        List<List<String>> reads = new ArrayList<>();
        for (int key = 0; key < KEYS; key++) {
            reads.add(List.of(key % 3 == 2 ? "hgetall" : "get", "k" + key));
            reads.add(List.of("pexpiretime", "k" + key));
        }
        return server.pipeline(reads);
    }

    @Test
    void aBackupRestoresIntoAStoreOfAnotherSizeAndOverwritesOnlyIfAsked() throws IOException {
        fill(client);
        String large = "z".repeat(300_000);
        IntStream.range(0, 3).forEach(key -> client.call("set", "{k9}" + key, large));
        Path file = folder.resolve("monday");
        assertThat(on(THREE, "backup", file, "--json").json().get("keys").asInt())
                .isEqualTo(KEYS + 3);
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        on(THREE, "backup", file).assertRefused("exists", "--replace");
        assertThat(Cli.run("restore", file, "--check").text()).contains("whole: 5,003 keys");

        try (LocalCluster other = new LocalCluster(1).up();
                RespClient restored = other.client(1)) {
            byte[] whole = Files.readAllBytes(file);
            Path cut = Files.write(folder.resolve("cut"), Arrays.copyOf(whole, whole.length - 1));
            on(other, "restore", cut).assertRefused("cut off or damaged");
            assertThat(restored.call("dbsize")).isEqualTo(0L);

            restored.call("set", "k0", "newer");
            restored.call("set", "k3", "3", "ex", 1000);
            restored.call("set", "k6", "6");
            Cli careful = on(other, "restore", file);
            assertThat(careful.status()).isEqualTo(1);
            assertThat(careful.out())
                    .contains(
                            "\"k0\"\tthe store has it with another value",
                            "\"k3\"\tthe store has it with another expiry")
                    .contains("Wrote 5,000 keys.", "had 1 key already", "Left out 2 keys");
            assertThat(restored.text("get", "k0")).isEqualTo("newer");

            assertThat(on(other, "restore", file, "--replace").text()).isEqualTo("Wrote 5,003 keys.\n");
            assertThat(contents(restored)).isEqualTo(contents(client));
            assertThat(restored.call("strlen", "{k9}2")).isEqualTo((long) large.length());
        }
    }

    @Test
    void theFirstFormatStillRestores() {
        Path frozen = Checkout.path("store/src/test/resources/dev/ringway/store/transfer/format-1.backup");
        assertThat(Cli.run("restore", frozen, "--node", "127.0.0.1:" + THREE.port(2))
                        .text())
                .isEqualTo("Wrote 5 keys.\n1 key had expired.\n");
        assertThat(client.call("mget", "greeting", "", "bin\0\u00ff\r\n", "lease"))
                .isEqualTo(List.of("hello", "", "\0\1\u00fe", "held"));
        assertThat(client.call("hgetall", "user:1")).isEqualTo(List.of("name", "Ada", "born", "1815"));
        assertThat(client.call("pexpiretime", "lease")).isEqualTo(FAR_OFF);
    }

    /** Kills a node at the 2,500th key, and so with requests in flight. */
    private static LongConsumer killing(int node) {
        AtomicInteger keys = new AtomicInteger();
        return bytes -> {
            if (keys.incrementAndGet() == KEYS / 2) {
                THREE.kill(node);
            }
        };
    }

    @Test
    void bothOutlastTheDeathOfTheNodeThatTheyTalkTo() throws IOException {
        fill(client);
        List<@Nullable Object> before = contents(client);
        Path file = folder.resolve("backup");
        List<Address> nodes = List.of(Address.loopback(THREE.port(1)), Address.loopback(THREE.port(2)));
        try (Store store = new Store(nodes, new Login("", "", Optional.empty(), "", ""), "")) {
            try (OutputStream out = Files.newOutputStream(file)) {
                assertThat(Transfers.backup(store, out, killing(1)).keys()).isEqualTo(KEYS);
            }
            THREE.up();
            empty();
            LongConsumer killer = killing(2);
            try (BackupFile backup = new BackupFile(file)) {
                Tally tally = Transfers.restore(backup, store, false, new Onlooker() {
                    @Override
                    public void reached(long bytes) {
                        killer.accept(bytes);
                    }

                    @Override
                    public void leftOut(byte[] key, String reason) {
                        throw new AssertionError(reason);
                    }
                });
                assertThat(tally.written() + tally.present()).isEqualTo(KEYS);
            }
            assertThat(contents(client)).isEqualTo(before);
        } finally {
            THREE.up();
        }
    }

    @Test
    void anImportKeepsExpiryAndNamesAllThatItLeaves() {
        try (Server redis = Server.redis("--rdbcompression", "no");
                RespClient source = new RespClient(redis.port())) {
            fill(source);
            source.call("rpush", "queue\n\u00ff", "job");
            source.call("setrange", "large", 16 << 20, "x");
            source.call("setrange", "huge", 40 << 20, "x");
            source.call("select", 3);
            source.call("set", "elsewhere", "3");
            source.call("select", 0);

            Cli first = on(THREE, "import", redis.address());
            assertThat(first.status()).as(first.err()).isEqualTo(1);
            assertThat(first.out())
                    .contains("\"queue\\x0a\\xff\"\tit is a list", "\"large\"\t", "\"huge\"\tits value is past")
                    .contains("Wrote 5,000 keys.", "Left out 3 keys", "Left out database 3, with 1 key");
            assertThat(contents(client)).isEqualTo(contents(source));
            assertThat(source.call("dbsize")).isEqualTo(KEYS + 3L);

            source.call("del", "large", "huge");
            JsonNode again = JsonMapper.shared()
                    .readTree(on(THREE, "import", "redis://" + redis.address() + "/0", "--json")
                            .out());
            assertThat(again.get("present").asInt()).isEqualTo(KEYS);
            assertThat(again.get("left_out").size()).isOne();
            assertThat(on(THREE, "import", redis.address() + "/3").text()).isEqualTo("Wrote 1 key.\n");
            assertThat(Cli.run("backup", folder.resolve("wrong"), "--node", redis.address())
                            .err())
                    .contains("no node of a Ringway store");
        }
    }

    @Test
    void anImportTakesTheTimeLeftFromAnOldRedisBehindTlsAndAPassword() throws IOException {
        Certificate certificate = Certificate.create(folder, "redis");
        int port = Ports.free();
        String flags = "--requirepass s3cret --tls-port %d --tls-cert-file %s --tls-key-file %s --tls-auth-clients no"
                + " --rename-command pexpiretime unknown-before-redis-7";
        try (Server redis = Server.redis(flags.formatted(port, certificate.file(), certificate.key())
                        .split(" ", -1));
                RespClient source = new RespClient(redis.port())) {
            source.call("auth", "s3cret");
            source.call("set", "session", "ada", "ex", 5000);
            String secure = "127.0.0.1:" + port;
            on(THREE, "import", redis.address()).assertRefused("needs a password", "--from-password-file");
            on(THREE, "import", "rediss://" + secure).assertRefused("TLS failed");
            assertThat(on(THREE, "import", secure).err()).contains("rediss://");
            Cli wrong = on(THREE, "import", "redis://:guessed@" + redis.address());
            wrong.assertRefused("refuses the password");
            assertThat(wrong.err()).doesNotContain("guessed");

            Path password = Files.writeString(folder.resolve("password"), "s3cret\r\n");
            assertThat(on(THREE, "import", secure, "--from-ca", certificate.file(), "--from-password-file", password)
                            .text())
                    .isEqualTo("Wrote 1 key.\n");
            assertThat(Long.parseLong(client.text("ttl", "session"))).isBetween(4000L, 5010L);
        }
    }

    private Server clusterNode(int busPort) {
        return Server.redis("--cluster-enabled yes --cluster-port %d --dir %s --cluster-config-file %1$d.conf"
                .formatted(busPort, folder)
                .split(" ", -1));
    }

    @Test
    void anImportReadsEveryPrimaryOfAClusterButNotWhileItReshards() {
        int bus = Ports.freeRun(2);
        try (Server one = clusterNode(bus);
                Server two = clusterNode(bus + 1);
                RespClient first = new RespClient(one.port());
                RespClient second = new RespClient(two.port())) {
            first.call("cluster", "addslotsrange", 0, 7999);
            assertThat(on(THREE, "import", one.address()).err()).contains("serves slot 8000");
            second.call("cluster", "addslotsrange", 8000, 16_383);
            first.call("cluster", "meet", "127.0.0.1", two.port(), bus + 1);
            for (RespClient node : List.of(first, second)) {
                Await.until(
                        "the cluster has formed",
                        () -> node.text("cluster", "info").contains("cluster_state:ok"));
                fill(node); // Each takes its own keys, and redirects the others.
            }
            first.call("cluster", "setslot", 5, "migrating", second.text("cluster", "myid"));
            Cli moving = on(THREE, "import", two.address());
            assertThat(moving.err()).contains("are moving");
            assertThat(moving.status()).isEqualTo(1);

            first.call("cluster", "setslot", 5, "stable");
            assertThat(on(THREE, "import", two.address()).text()).isEqualTo("Wrote 5,000 keys.\n");
            List<@Nullable Object> imported = contents(client);
            empty();
            fill(client);
            assertThat(imported).isEqualTo(contents(client));
        }
    }
}
