package dev.ringway.cli.store;

import static dev.ringway.cli.store.Stores.on;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class UpTest {
    @AutoClose
    private final LocalCluster store = new LocalCluster(1).up();

    @Test
    void itsNodesAreOutOfReachOfCtrlCAndANodeThatOthersRunIsLeftToThem() throws IOException {
        String[] stat =
                Files.readString(Path.of("/proc/" + store.pid(1) + "/stat")).split(" ", -1);
        assertThat(stat[5]).as("the node's session").isEqualTo("" + store.pid(1));

        on(store, "cluster", "add", "guest", "--address", "127.0.0.1:" + store.port(2), "--weight", 0, "--no-wait")
                .text();
        Files.write(
                Files.createDirectory(store.folderOf(2)).resolve("node.yml"),
                List.of("name: guest", "map: ../map.json", "data: ../guest", "secret_file: ../secret"));
        try (Program guest = store.run(2).awaitOutput("is ready")) {
            store.kill(1);
            String folder = store.folder().toString();
            assertThat(Program.run(store.command("up", "--dir", folder)))
                    .contains("node-1")
                    .doesNotContain("guest");
            try (Program resize = Program.start(store.command("up", "--dir", folder, "--nodes", "3"))) {
                assertThat(resize.awaitExit()).isEqualTo(2);
                assertThat(resize.output()).contains("does not run guest");
            }
            assertThat(guest.process().isAlive()).isTrue();
        }
    }
}
