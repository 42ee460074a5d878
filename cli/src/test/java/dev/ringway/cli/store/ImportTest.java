package dev.ringway.cli.store;

import static dev.ringway.cli.store.SampleKeys.KEYS;
import static dev.ringway.cli.store.SampleKeys.contents;
import static dev.ringway.cli.store.SampleKeys.fill;
import static dev.ringway.cli.store.Stores.THREE;
import static dev.ringway.cli.store.Stores.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.cli.Cli;
import dev.ringway.net.transport.Address;
import dev.ringway.store.client.Login;
import dev.ringway.store.client.ServerException;
import dev.ringway.store.transfer.Onlooker;
import dev.ringway.store.transfer.RedisSource;
import dev.ringway.store.transfer.Store;
import dev.ringway.store.transfer.Tally;
import dev.ringway.store.transfer.Transfers;
import dev.ringway.testing.Await;
import dev.ringway.testing.Certificate;
import dev.ringway.testing.Manual;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ImportTest {
    private static final Login OPEN = new Login("", "", Optional.empty(), "", "");

    @AutoClose
    private final RespClient client = THREE.client(3);

    @TempDir
    Path folder;

    @BeforeEach
    void empty() {
        assertThat(client.text("flushall")).isEqualTo("OK");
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

    @Test
    void anImportLeavesARedisThatIsPastItsMemory() {
        try (Server redis = Server.redis();
                RespClient source = new RespClient(redis.port())) {
            fill(source);
            List<@Nullable Object> filled = contents(source);
            source.call("config", "set", "maxmemory", 1);
            assertThat(source.text("set", "more", 1)).startsWith("-OOM");

            assertThat(on(THREE, "import", redis.address()).text()).isEqualTo("Wrote 5,000 keys.\n");
            assertThat(contents(client)).isEqualTo(filled);
        }
    }

    @Test
    void anImportNeverGivesAValueTheExpiryOfAnother() {
        try (Server redis = Server.redis();
                RespClient source = new RespClient(redis.port())) {
            // Names so long that Redis cannot read one key's requests in one go, and lets the writer in between them.
            List<String> keys =
                    IntStream.range(0, 20).mapToObj(i -> "k".repeat(20_000) + i).toList();
            keys.forEach(key -> source.call("set", key, "-1"));
            String rewrite = "for _, key in ipairs(redis.call('keys', '*')) do"
                    + " redis.call('set', key, ARGV[1], 'pxat', ARGV[1]) end";
            String script = source.text("script", "load", rewrite);
            AtomicBoolean importing = new AtomicBoolean(true);
            CompletableFuture<?> writer = CompletableFuture.runAsync(() -> {
                long deadline = System.currentTimeMillis() + 3_600_000;
                for (int left = 2000; left > 0 && importing.get(); left--) {
                    assertThat(source.call("evalsha", script, 0, deadline++)).isNull();
                }
            });
            Cli imported = on(THREE, "import", redis.address());
            importing.set(false);
            writer.join();

            List<String> taken =
                    keys.stream().filter(key -> client.call("get", key) != null).toList();
            assertThat(imported.out().lines().filter(line -> line.endsWith("changed each time that it was read")))
                    .hasSize(keys.size() - taken.size());
            assertThat(taken)
                    .isNotEmpty()
                    .allSatisfy(
                            key -> assertThat(client.text("pexpiretime", key)).isEqualTo(client.text("get", key)));
        }
    }

    @Test
    void anImportWithoutInfoSaysWhatItCouldNotCheck() {
        try (Server redis = Server.redis("--rename-command", "info", "");
                RespClient source = new RespClient(redis.port())) {
            source.call("set", "session", "ada");
            assertThat(on(THREE, "import", redis.address()).text())
                    .startsWith("Wrote 1 key.")
                    .contains("does not answer INFO", "restart", "other databases");
            assertThat(on(THREE, "import", redis.address() + "/0", "--json")
                            .json()
                            .get("warnings")
                            .toString())
                    .contains("restart")
                    .doesNotContain("other databases");
            assertThat(client.call("get", "session")).isEqualTo("ada");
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
            second.call("acl", "setuser", "default", "-info");
            assertThat(on(THREE, "import", two.address()).text()).startsWith("Wrote 5,000 keys.\nThe source does not");
            empty();
            fill(client);
            assertThat(imported).isEqualTo(contents(client));
        }
    }

    @Test
    void theManualsImportPrintsWhatItShows() {
        try (Server redis = Server.redis();
                RespClient source = new RespClient(redis.port())) {
            fill(source);
            source.call("rpush", "jobs", "one");
            source.call("select", 3);
            IntStream.range(0, 12).forEach(key -> source.call("set", key, key));
            Manual.page("docs/backup.md")
                    .replacing("127.0.0.1:7001", "127.0.0.1:" + THREE.port(1) + " || [ $? = 1 ]")
                    .replacing("127.0.0.1:6379", redis.address())
                    .runConsole(folder);
        }
    }

    private static Tally importFrom(Server redis, Onlooker onlooker) {
        try (Store store = new Store(List.of(Address.loopback(THREE.port(1))), OPEN, "");
                RedisSource source = new RedisSource(Address.loopback(redis.port()), OPEN, 0)) {
            return Transfers.importFrom(source, store, false, onlooker);
        }
    }

    @Test
    void aUserWithTheManualsRightsCanImport() {
        try (Server redis = Server.redis();
                RespClient source = new RespClient(redis.port())) {
            source.call("set", "session", "ada", "ex", 5000);
            String rights =
                    Manual.page("docs/backup.md").block("text", "ACL SETUSER").strip();
            assertThat(source.call((Object[]) rights.split(" ", -1))).isEqualTo("OK");
            assertThat(on(THREE, "import", "redis://importer:PASSWORD@" + redis.address())
                            .text())
                    .isEqualTo("Wrote 1 key.\n");
            on(THREE, "import", "dump.rdb").assertRefused("start a Redis on it");
        }
    }

    @Test
    void anImportFailsIfItsSourceRestarts() {
        try (Server redis = Server.redis();
                RespClient source = new RespClient(redis.port())) {
            fill(source);
            Onlooker restarting = SampleKeys.onlooker(SampleKeys.halfway(redis::restart), new AtomicInteger());
            assertThatThrownBy(() -> importFrom(redis, restarting))
                    .isInstanceOf(ServerException.class)
                    .hasMessageContaining("it has restarted");
        }
    }

    @Test
    void namesSoLongThatAPageOfThemCannotBeReadAreAllSeen() {
        try (Server redis = Server.redis();
                RespClient source = new RespClient(redis.port())) {
            IntStream.range(0, 600).forEach(key -> source.call("sadd", key + "k".repeat(60_000), 1));
            source.call("set", "short", 1);
            assertThat(importFrom(redis, SampleKeys.onlooker(bytes -> {}, new AtomicInteger())))
                    .isEqualTo(new Tally(1, 0, 0, 0, 600));
        }
    }

    @Test
    void theTimeLeftIsKeptFromASourceWhoseClockIsWrong() {
        // Debian's Redis hangs under faketime.
        Path valkey = Server.valkeyProgram();
        for (String skew : List.of("+2h", "-2h")) {
            int port = Ports.free();
            String[] command = {"faketime", "-f", skew, valkey.toString(), "--bind", "127.0.0.1", "--port", "" + port};
            try (Program redis = Program.start(folder, command).awaitPort(port);
                    RespClient source = new RespClient(port)) {
                source.call("set", skew, "ada", "ex", 3600);
                assertThat(Math.abs(Long.parseLong(source.text("expiretime", skew))
                                - 3600
                                - System.currentTimeMillis() / 1000))
                        .as(redis.output())
                        .isGreaterThan(7000);
                assertThat(on(THREE, "import", "127.0.0.1:" + port).text()).isEqualTo("Wrote 1 key.\n");
                assertThat(Long.parseLong(client.text("ttl", skew))).isBetween(3300L, 3601L);
            }
        }
    }

    @Test
    void aSourceThatAsksForAClientCertificateIsShownOne() {
        Certificate server = Certificate.create(folder, "redis");
        Certificate own = Certificate.create(folder, "importer");
        int port = Ports.free();
        String flags = "--tls-port %d --tls-cert-file %s --tls-key-file %s --tls-ca-cert-file %s";
        try (Server redis = Server.redis(flags.formatted(port, server.file(), server.key(), own.file())
                        .split(" ", -1));
                RespClient source = new RespClient(redis.port())) {
            source.call("set", "session", "ada");
            String secure = "127.0.0.1:" + port;
            Cli without = on(THREE, "import", secure, "--from-ca", server.file());
            assertThat(without.status()).isPositive();
            assertThat(without.err()).contains("--from-cert");
            assertThat(on(
                                    THREE,
                                    "import",
                                    secure,
                                    "--from-ca",
                                    server.file(),
                                    "--from-cert",
                                    own.file(),
                                    "--from-key",
                                    own.key())
                            .text())
                    .isEqualTo("Wrote 1 key.\n");
        }
    }
}
