package dev.ringway.cli.store;

import static dev.ringway.cli.store.SampleKeys.FAR_OFF;
import static dev.ringway.cli.store.SampleKeys.KEYS;
import static dev.ringway.cli.store.SampleKeys.contents;
import static dev.ringway.cli.store.SampleKeys.fill;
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
import dev.ringway.testing.Checkout;
import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.Manual;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {
    @AutoClose
    private final RespClient client = THREE.client(3);

    @TempDir
    Path folder;

    @BeforeEach
    void empty() {
        assertThat(client.text("flushall")).isEqualTo("OK");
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
        on(THREE, "backup", THREE.folder().resolve("map.json"), "--replace").assertRefused("which this command reads");
        on(THREE, "backup", folder.resolve("no/where")).assertRefused("its folder does not exist");
        on(THREE, "restore", folder).assertRefused("it is a folder");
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

    @Test
    void bothOutlastTheDeathOfTheNodeThatTheyTalkTo() throws IOException {
        fill(client);
        List<@Nullable Object> before = contents(client);
        Path file = folder.resolve("backup");
        List<Address> nodes = List.of(Address.loopback(THREE.port(1)), Address.loopback(THREE.port(2)));
        try (Store store = new Store(nodes, new Login("", "", Optional.empty(), "", ""), "")) {
            try (OutputStream out = Files.newOutputStream(file)) {
                assertThat(Transfers.backup(store, out, SampleKeys.halfway(() -> THREE.kill(1)))
                                .keys())
                        .isEqualTo(KEYS);
            }
            THREE.up();
            empty();
            Onlooker killing = SampleKeys.onlooker(SampleKeys.halfway(() -> THREE.kill(2)), new AtomicInteger());
            try (BackupFile backup = new BackupFile(file)) {
                Tally tally = Transfers.restore(backup, store, false, killing);
                assertThat(tally.written() + tally.present()).isEqualTo(KEYS);
            }
            assertThat(contents(client)).isEqualTo(before);
        } finally {
            THREE.up();
        }
    }

    @Test
    void valuesOf12MiBOutlastANodesRestartAndGoThroughABackup() {
        byte[] noise = new byte[9 << 20];
        new Random(1).nextBytes(noise);
        String large = Base64.getEncoder().encodeToString(noise);
        List<String> keys = List.of("{large}1", "{large}2", "{large}3");
        assertThat(client.text("set", keys.get(0), large)).isEqualTo("OK");
        THREE.kill(1);
        Await.until("the others serve", () -> client.call("dbsize") instanceof Long);
        assertThat(client.text("set", keys.get(1), large)).isEqualTo("OK");
        THREE.up();
        assertThat(client.text("set", keys.get(2), large)).isEqualTo("OK");

        Path file = folder.resolve("large");
        assertThat(on(THREE, "backup", file).text()).startsWith("Backed up 3 keys");
        empty();
        assertThat(on(THREE, "restore", file).text()).isEqualTo("Wrote 3 keys.\n");
        assertThat(keys).allMatch(key -> large.equals(client.call("get", key)));
        empty();
    }

    @Test
    void theManualsCommandsRun() {
        try (Server redis = Server.redis()) {
            client.call("set", "greeting", "hello");
            String printed = Manual.page("docs/backup.md")
                    .replacing("10.0.0.1:7001", "127.0.0.1:" + THREE.port(1))
                    .replacing("127.0.0.1:6379", redis.address())
                    .replacing("ringway-data", THREE.folder())
                    .runShell(folder);
            assertThat(printed).contains("Backed up 1 key", "had 1 key already", "Wrote 0 keys");
        }
    }
}
