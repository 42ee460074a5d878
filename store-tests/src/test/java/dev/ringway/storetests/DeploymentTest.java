package dev.ringway.storetests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Await;
import dev.ringway.testing.Certificate;
import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Nodes as on real machines: {@code ringway node}, the map in etcd, TLS, a password and a secret. */
class DeploymentTest {
    private static final String SECRET = "shared-by-all-the-nodes";

    // Lends its folder and ports, and its way to run the launcher.
    @AutoClose
    private final LocalCluster site = new LocalCluster(4);

    private final Certificate certificate = Certificate.create(site.folder(), "store");
    private final int etcdPort = Ports.freeRun(2);
    private final String map = "etcd://127.0.0.1:" + etcdPort + "/ringway";

    private Program start(int node, String secret) throws IOException {
        Path file = Files.createDirectories(site.folderOf(node)).resolve("node.yml");
        Files.writeString(file, """
                name: n%d
                map: %s
                data: .
                password: open-sesame
                secret: %s
                tls: {cert: ../store.crt, key: ../store.key}
                """.formatted(node, map, secret));
        return site.run(node);
    }

    private RespClient logIn(int node) throws IOException, GeneralSecurityException {
        return logInAt(site.port(node));
    }

    private RespClient logInAt(int port) throws IOException, GeneralSecurityException {
        RespClient client = new RespClient(certificate.connect(port));
        assertThat(client.text("get", "a")).startsWith("-NOAUTH");
        assertThat(client.text("auth", "guess")).startsWith("-WRONGPASS");
        assertThat(client.text("auth", "open-sesame")).isEqualTo("OK");
        return client;
    }

    private Program startEtcd() {
        String peers = "http://127.0.0.1:" + (etcdPort + 1);
        return Program.start(
                        site.folder(),
                        ("etcd --listen-client-urls %1$s --advertise-client-urls %1$s --listen-peer-urls %2$s"
                                        + " --initial-advertise-peer-urls %2$s --initial-cluster default=%2$s")
                                .formatted("http://127.0.0.1:" + etcdPort, peers)
                                .split(" "))
                .awaitPort(etcdPort);
    }

    /** With four nodes, each also forwards for slots of which it has no copy. */
    @Test
    void nodesServeOverTlsRefuseAStrangerAndRestartWithoutTheMapsHome() throws Exception {
        Files.write(
                site.folder().resolve("servers.csv"),
                IntStream.rangeClosed(0, 4)
                        .mapToObj(node -> node == 0 ? "name,address" : "n" + node + ",127.0.0.1:" + site.port(node))
                        .toList());
        List<List<String>> increments = IntStream.range(0, 200)
                .mapToObj(key -> List.of("incr", "k" + key))
                .toList();
        try (Program etcd = startEtcd()) {
            Program.run(site.command(("cluster init --servers servers.csv --algorithm slots --replicas 3 --map " + map)
                            .split(" "))
                    .directory(site.folder().toFile()));
            try (Program first = start(1, SECRET);
                    Program second = start(2, SECRET);
                    Program third = start(3, SECRET);
                    Program stranger = start(4, "not-what-the-others-have")) {
                List.of(first, second, third).forEach(node -> node.awaitOutput("is ready"));
                stranger.awaitOutput("different secrets");
                first.awaitOutput("n2 looks alive");
                try (RespClient client = logIn(1)) {
                    Await.until("every slot is served", () -> Long.valueOf(0).equals(client.call("dbsize")));
                    assertThat(client.pipeline(increments)).containsOnly(1L);
                    assertThat(client.text("cluster", "nodes")).contains(" 127.0.0.1:" + (site.port(2) + 10_000) + "@");
                }
                try (RespClient clusterClient = logInAt(site.port(2) + 10_000)) {
                    assertThat((Long) clusterClient.call("dbsize")).isBetween(1L, 199L);
                }
                assertThat(first.output() + stranger.output()).doesNotContain(SECRET, "sesame", "not-what");

                etcd.kill();
                stranger.kill();
                try (Program fourth = start(4, SECRET).awaitOutput("is ready");
                        RespClient client = logIn(4)) {
                    assertThat(fourth.output()).contains("which this node kept");
                    first.kill();
                    assertThat(client.pipeline(increments.stream()
                                    .map(increment -> List.of("get", increment.get(1)))
                                    .toList()))
                            .containsOnly("1");
                }
            }
        }
    }
}
