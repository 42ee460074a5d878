package dev.ringway.cli.store;

import static dev.ringway.cli.store.Stores.on;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Await;
import dev.ringway.testing.Certificate;
import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.util.Base64;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A local store gains a password, TLS and a node. Each test goes on from the last. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ProtectionTest {
    private static final String PASSWORD = "sésame: \"#1\" \\";
    private static final String WITH_PASSWORD = "password: '" + PASSWORD + "'";

    @AutoClose
    private static final LocalCluster STORE = new LocalCluster(2);

    private static Path settingsOf(int node) {
        return STORE.folderOf(node).resolve("node.yml");
    }

    private static String refusal(int node) {
        try (Program refused = STORE.run(node)) {
            assertThat(refused.awaitExit()).as(refused.output()).isEqualTo(2);
            assertThat(refused.output()).doesNotContain("is ready", "Exception", "same:");
            return refused.output();
        }
    }

    private static JsonNode status(Certificate certificate) throws IOException, GeneralSecurityException {
        try (Socket socket = certificate.connect(STORE.port(1))) {
            String login = Base64.getEncoder().encodeToString(("any:" + PASSWORD).getBytes(UTF_8));
            socket.getOutputStream()
                    .write(("GET /status.json HTTP/1.1\r\nAuthorization: Basic " + login + "\r\n\r\n").getBytes(UTF_8));
            String answer = new String(socket.getInputStream().readAllBytes(), UTF_8);
            return JsonMapper.shared().readTree(answer.substring(answer.indexOf('{')));
        }
    }

    @Test
    @Order(1)
    void emptyMountPointsAreNewNodes() throws IOException {
        Files.createDirectories(STORE.folderOf(1).resolve("lost+found"));
        Files.createDirectories(STORE.folderOf(2));
        try (RespClient client = STORE.up().client(2)) {
            assertThat(client.text("set", "card", "4111")).isEqualTo("OK");
        }
    }

    @Test
    @Order(2)
    void aRunningNodeServesUntilItsTurnButCannotStartAgainWithoutThePassword() throws IOException {
        STORE.kill(1);
        STORE.configure(1, WITH_PASSWORD);
        try (RespClient client = STORE.up().client(2)) {
            Await.until("it serves", () -> client.text("get", "card").equals("4111"));
        }
        Path password = Files.writeString(STORE.folder().resolve("password"), PASSWORD);
        assertThat(on(STORE, "cluster", "status", "--wait", "2m", "--password-file", password)
                        .prose())
                .contains("All is well", "node-2 has less protection");

        STORE.kill(2);
        assertThat(refusal(2)).contains("node-1 asks clients for a password", "add 'password' or 'password_file'");
    }

    @Test
    @Order(3)
    void aNewNodeGetsTheStoresSettingsAndRefusesToServeWithoutThem() throws Exception {
        STORE.kill(1);
        Certificate certificate = Certificate.create(STORE.folderOf(1), "store");
        STORE.configure(1, "tls: {cert: store.crt, key: store.key}\nmax_clients: 77");
        STORE.configure(
                2,
                WITH_PASSWORD + "\nmax_clients: 77\ntls: {cert: ../node-1/store.crt, key: " + certificate.key() + "}");
        // As a node leaves it that was removed before the store had a password.
        String open = "name: node-3\nmap: ../map.json\ndata: .\nsecret_file: ../secret\n";
        Files.createDirectories(STORE.folderOf(3));
        Files.writeString(settingsOf(3), open);

        try (Program up = Program.start(
                STORE.command("up", "--dir", STORE.folder().toString(), "--nodes", "3", "--throttle", "none"))) {
            Await.until("node-3 is up", () -> {
                String state = status(certificate).at("/nodes/2/state").asString("");
                assertThat(state).as("it raises no alarm on its way").isNotIn("not_started", "down");
                return state.equals("up");
            });
            assertThat(up.awaitExit()).as(up.output()).isZero();
            assertThat(up.output()).contains("node.yml.old").doesNotContain("same:");
        }
        try (RespClient client = new RespClient(certificate.connect(STORE.port(3)))) {
            assertThat(client.text("get", "card")).startsWith("-NOAUTH");
            assertThat(client.text("auth", new String(PASSWORD.getBytes(UTF_8), ISO_8859_1)))
                    .isEqualTo("OK");
            assertThat(client.text("get", "card")).isEqualTo("4111");
            assertThat(client.info("max_clients")).isEqualTo(77);
        }
        assertThat(Files.getPosixFilePermissions(settingsOf(3)))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));

        STORE.kill(3);
        Files.writeString(settingsOf(3), open + WITH_PASSWORD);
        Files.delete(STORE.folderOf(3).resolve("protection"));
        assertThat(refusal(3)).contains("asks clients for TLS", "add 'tls'");
    }

    @Test
    @Order(4)
    void aNodeThatHasLostItsPasswordRefusesWhileItsPeersAreDown() throws IOException {
        STORE.kill(1, 2);
        Files.writeString(settingsOf(1), "name: node-1\nmap: ../map.json\ndata: .\nsecret_file: ../secret\n");
        assertThat(refusal(1)).contains("asked clients for a password before", "node-1/protection");
    }
}
