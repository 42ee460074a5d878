package dev.ringway.storetests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Data folders and settings that a node must not accept, on a store of one node. */
class SafetyTest {
    @AutoClose
    private final LocalCluster cluster = new LocalCluster(1);

    private final Path data = cluster.folderOf(1);

    @BeforeEach
    void storeSomeKeys() {
        try (RespClient client = cluster.up().client(1)) {
            IntStream.range(0, 200).forEach(key -> client.call("set", key, "v".repeat(500)));
        }
    }

    private String refusal(int status) {
        try (Program node = cluster.run(1)) {
            assertThat(node.awaitExit()).as(node.output()).isEqualTo(status);
            assertThat(node.output()).doesNotContain("Exception", "\tat ");
            return node.output();
        }
    }

    private String refusalAfterEdit(Path file, String pattern, String replacement, int status) throws IOException {
        String before = Files.readString(file);
        Files.writeString(file, before.replaceFirst(pattern, replacement));
        try {
            return refusal(status);
        } finally {
            Files.writeString(file, before);
        }
    }

    private void assertNothingIsLost() {
        try (RespClient client = cluster.up().client(1)) {
            assertThat(client.call("dbsize")).isEqualTo(200L);
        }
    }

    private void shell(String script) {
        Program.run(cluster.folder(), "sh", "-c", script);
    }

    @Test
    void aFolderThatIsNotThisNodesOwnStopsItAndStaysUnharmed() throws IOException {
        assertThat(refusal(1)).contains("is in use by another process, " + cluster.pid(1));
        cluster.kill(1);
        Path identity = data.resolve("identity.yml");
        assertThat(refusalAfterEdit(identity, "format: 1", "format: 2", 1)).contains("format 2", "upgrade");
        assertThat(refusalAfterEdit(identity, "cluster: '", "cluster: 'other", 1))
                .contains("the data of another cluster");
        assertThat(refusalAfterEdit(data.resolve("node.yml"), "node-1", "node-9", 1))
                .contains("the data of node-1, not of node-9");
        assertThat(refusalAfterEdit(data.resolve("node.yml"), "data: .", "data: ../empty", 1))
                .contains("has served before", "ringway cluster replace node-1 node-1");
        shell("cp -a node-1 copy");
        assertThat(refusalAfterEdit(data.resolve("node.yml"), "data: .", "data: ../copy", 1))
                .contains("is a copy");
        assertNothingIsLost();
    }

    @Test
    void badSettingsAreNamedAndNoSecretIsShown() throws IOException {
        cluster.down();
        Path file = data.resolve("node.yml");
        assertThat(refusalAfterEdit(file, "$", "\nlisten: 0.0.0.0:" + cluster.port(1), 2))
                .contains("need both a password and a secret");
        assertThat(refusalAfterEdit(file, "secret_file.*", "secret: hunter2", 2))
                .contains("node.yml:4: the secret needs 16")
                .doesNotContain("hunter2");
        assertThat(refusalAfterEdit(file, "data: .", "data: ~/store", 2)).contains("node.yml:3:", "whole path");
        assertThat(refusalAfterEdit(file, "$", "\npasword: x", 2)).contains("node.yml:5: unknown field 'pasword'");
    }

    @Test
    void aDamagedLogOrAMissingDatabaseStopsTheNodeAndATornLogDoesNot() throws IOException {
        cluster.kill(1);
        Path log;
        try (Stream<Path> files = Files.list(data.resolve("rocksdb"))) {
            log = files.filter(file -> file.toString().endsWith(".log"))
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
        }
        byte[] sound = Files.readAllBytes(log);
        byte[] damaged = sound.clone();
        damaged[new String(sound, ISO_8859_1).indexOf("vvvv")] ^= 1;
        Files.write(log, damaged);
        assertThat(refusal(1)).contains("is damaged", "ringway cluster replace");
        Files.write(log, sound);

        shell("mv node-1/rocksdb aside");
        assertThat(refusal(1)).contains("is damaged");
        shell("rm -rf node-1/rocksdb && mv aside node-1/rocksdb && chmod 755 node-1/rocksdb");

        // A record's header, with a page of which only the length reached the disk.
        byte[] torn = Arrays.copyOf(new byte[] {1, 2, 3, 4, 0, 16, 1, 'x'}, 7 + 4096);
        Files.write(log, torn, StandardOpenOption.APPEND);
        assertNothingIsLost();
        assertThat(data.resolve("log")).content().contains("was torn", "is kept in");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(data.resolve("rocksdb"))))
                .isEqualTo("rwx------");
    }

    @Test
    void aReserveAndALimitOnClientsCanBeSet() {
        cluster.down();
        cluster.configure(1, "disk_reserve: 1000TB\nmax_clients: 1");
        try (RespClient client = cluster.up().client(1)) {
            assertThat(client.text("set", 1, "new")).contains("is full");
            try (RespClient second = cluster.client(1)) {
                assertThat(second.text("ping")).isEqualTo("-ERR max number of clients reached");
            }
        }
    }
}
