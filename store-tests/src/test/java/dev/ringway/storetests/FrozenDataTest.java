package dev.ringway.storetests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Await;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * The archive holds the folder of a one-node store that was killed. Its keys lie in a table, in a blob file and, for
 * the latest writes, only in the log. It never changes: every later release must read it.
 */
class FrozenDataTest {
    private static final long FAR_OFF = 7_258_118_400_000L;

    @AutoClose
    private final LocalCluster site = new LocalCluster(1);

    @Test
    void aWholeFolderOfTheFirstFormatIsReadAndWritten() throws IOException {
        String archive = Checkout.path("store-tests/src/test/resources/format-1-folder.tar.gz")
                .toString();
        Program.run(site.folder(), "tar", "-xzf", archive);
        Files.copy(site.folderOf(1).resolve("last-map.json"), site.folder().resolve("map.json"));
        Files.write(
                site.folderOf(1).resolve("node.yml"),
                List.of("name: node-1", "map: ../map.json", "data: .", "listen: 127.0.0.1:" + site.port(1)));

        try (Program node = site.run(1).awaitOutput("is ready");
                RespClient client = site.client(1)) {
            Await.until("the keys are counted", () -> client.call("dbsize") instanceof Long);
            assertThat(client.call("dbsize")).as(node.output()).isEqualTo(100L + 9);
            assertThat(client.pipeline(IntStream.range(0, 100)
                            .mapToObj(key -> List.of("get", "key:" + key))
                            .toList()))
                    .isEqualTo(IntStream.range(0, 100)
                            .mapToObj(key -> "value " + key)
                            .toList());
            assertThat(client.call("mget", "", "bin\0\u00ff\r\n", "lease", "overwritten", "{t}a", "{t}b"))
                    .isEqualTo(List.of("", "\0\1\u00fe", "held", "in the log", "1", "2"));
            assertThat(client.text("get", "large")).isEqualTo("0123456789".repeat(20_000));
            assertThat(client.call("hgetall", "user:1")).isEqualTo(List.of("name", "Ada", "born", "1815"));
            assertThat(client.call("pexpiretime", "lease")).isEqualTo(FAR_OFF);
            assertThat(client.call("exists", "deleted", "deleted in the log", "expired"))
                    .isEqualTo(0L);
            assertThat(client.call("incr", "counter")).isEqualTo(43L);
        }
    }
}
