package dev.ringway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Checkout;
import dev.ringway.testing.Manual;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import dev.ringway.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The release archive, unpacked away from the checkout in a folder whose name has a space. */
class ArchiveTest {
    @TempDir
    static Path folder;

    @BeforeAll
    static void unpack() {
        Program.run(folder, Checkout.path("scripts/archive").toString(), ".");
        shell("mkdir 'a b' bin");
        // The glob is left outside the quotes.
        Manual.page("docs/installing.md")
                .section("The command")
                .replacing("/opt", "\"$PWD/a b\"")
                .replacing("/usr/local/bin/ringway", "bin/ringway; PATH=$PWD/bin:$PATH")
                .runShell(folder);
        shell("rm ringway examples && mv 'a b'/ringway-* 'a b/home' && ln -s 'a b/home/bin/ringway' ringway");
    }

    @Test
    void planRunsAndLoadsNoServerCode() {
        assertThat(
                        shell(
                                "RINGWAY_JAVA_OPTS=-verbose:class ./ringway plan --servers 'a b/home/examples/cache.csv' --add x"))
                .contains("Adding x moves", "dev.ringway.placement.Ring ")
                .doesNotContainPattern(
                        "io\\.netty|org\\.rocksdb|zookeeper\\.|io\\.grpc|dev\\.ringway\\.(store|proxy|net)\\.");
        assertThat(shell("source 'a b/home/completion.bash' && complete -p ringway"))
                .contains("_complete_ringway");
    }

    @Test
    void theProxyRuns() throws IOException {
        int port = Ports.free();
        try (Server redis = Server.redis()) {
            Files.writeString(
                    folder.resolve("pool.yml"),
                    "pool: {listen: '127.0.0.1:%d', redis: true, servers: ['127.0.0.1:%d:1']}"
                            .formatted(port, redis.port()));
            try (Program proxy = Program.start(folder, "./ringway", "proxy", "-c", "pool.yml", "-s", "0")) {
                proxy.awaitPort(port);
                assertThat(shell("redis-cli -p " + port + " incr n")).isEqualTo("1\n");
            }
        }
    }

    @Test
    void theStoreRuns() {
        int port = Ports.freeRun(3);
        try {
            assertThat(shell("./ringway up --port " + port + " && redis-cli -p " + port + " incr n"))
                    .endsWith("\n1\n");
        } finally {
            shell("./ringway down");
        }
    }

    private static String shell(String script) {
        return Program.run(folder, "bash", "-c", script);
    }
}
