package dev.ringway.cli.store;

import static dev.ringway.cli.store.Stores.on;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Await;
import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class UnknownHostsTest {
    @AutoClose
    private final LocalCluster site = new LocalCluster(2);

    /** With an empty hosts file, the JVM resolves no name and asks no name server. */
    private Program start(int node) throws IOException {
        Path hosts = Files.createFile(Files.createDirectory(site.folderOf(node)).resolve("hosts"));
        Files.write(hosts.resolveSibling("node.yml"), List.of("name: n" + node, "map: ../map.json", "data: ."));
        return site.run(node, "-Djdk.net.hosts.file=" + hosts);
    }

    @Test
    void nodesServeThoughNeitherTheirMachinesNameNorAPeersResolves() throws IOException {
        Path servers = Files.write(
                site.folder().resolve("servers.csv"),
                List.of(
                        "name,address",
                        "a,peer.invalid:" + site.port(3),
                        "n1,127.0.0.1:" + site.port(1),
                        "n2,127.0.0.1:" + site.port(2)));
        on(site, "cluster", "init", "--servers", servers, "--algorithm", "slots", "--replicas", 3)
                .text();
        try (Program first = start(1);
                Program second = start(2)) {
            for (Program node : List.of(first, second)) {
                node.awaitOutput("Gossip cannot start")
                        .awaitOutput("a at peer.invalid")
                        .awaitOutput("is ready");
            }
            try (RespClient client = site.client(1)) {
                Await.until(
                        "they serve", () -> client.text("set", "key", "value").equals("OK"));
            }
            assertThat(first.output() + second.output()).doesNotContain("\tat ");
        }
    }
}
