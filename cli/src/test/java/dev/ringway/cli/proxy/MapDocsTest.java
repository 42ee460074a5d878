package dev.ringway.cli.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cli.Cli;
import dev.ringway.testing.Certificate;
import dev.ringway.testing.Manual;
import dev.ringway.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pages of the map, its homes and the router. */
class MapDocsTest {
    private static final String[] PACKAGES = {
        "java.nio.file",
        "dev.ringway.placement",
        "dev.ringway.membership",
        "dev.ringway.membership.home",
        "dev.ringway.membership.gossip",
        "dev.ringway.router"
    };

    @TempDir
    Path folder;

    private void makeMap() throws IOException {
        Path servers = Files.writeString(folder.resolve("servers"), "worker-1\na\nb\n");
        Cli.run("cluster", "init", "--servers", servers, "--map", folder.resolve("map.json"))
                .text();
    }

    @Test
    void theMapsCommandsRun() {
        assertThat(Manual.page("docs/map.md").runShell(folder)).contains("cache-5", "user:42");
    }

    @Test
    void theMapThatIsShownIsRead() throws IOException {
        Path map = Files.writeString(
                folder.resolve("map.json"), Manual.page("docs/map.md").block("json", "format"));
        assertThat(Cli.run("cluster", "status", "--map", map).text()).contains("Epoch 2, 2 nodes", "east");
    }

    @Test
    void theRoutersSnippetsRun() throws IOException {
        makeMap();
        String given = """
                Suspects suspects = Suspects.NONE;
                Map<String, String> state = new HashMap<>();
                String key = "user:42";
                long callerEpoch = 1;
                var application = new Object() { void process(String key, long token) {} };
                var database = new Object() { String query(String key) { System.out.print("loaded"); return key; } };
                Loader.Cache<String, String> cache = new Loader.Cache<>() {
                    public Optional<String> get(String key) { return Optional.ofNullable(state.get(key)); }
                    public void put(String key, String value) { state.put(key, value); }
                    public void delete(String key) { state.remove(key); }
                };
                """;
        assertThat(Manual.page("docs/router.md")
                        .replacing("process(key", "application.process(key")
                        .runJava(folder, given, PACKAGES))
                .contains("loaded");
    }

    @Test
    void theHomesSnippetsRun() throws IOException {
        makeMap();
        Certificate.create(folder, "client");
        Manual.page("docs/homes.md")
                .replacing("ca.pem", "client.crt")
                .replacing("client.pem", "client.crt")
                .replacing("etcd-1,etcd-2,etcd-3", "127.0.0.1:" + Ports.free())
                .replacing("\"10.0.0.1\", 7946", "\"127.0.0.1\", 0")
                .replacing("10.0.0.2:7946", "127.0.0.1:" + Ports.free())
                .replacing("10.0.0.3:7946", "127.0.0.1:" + Ports.free())
                .runJava(folder, """
                        String password = "password", secret = "sixteen characters or more";
                        Router router = Router.follow(Home.open("map.json"));
                        """, PACKAGES);
    }
}
