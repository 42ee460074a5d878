package dev.ringway.cli.store;

import static dev.ringway.cli.store.Stores.THREE;
import static dev.ringway.cli.store.Stores.on;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cli.Cli;
import dev.ringway.formats.TextFile;
import dev.ringway.formats.map.MapFile;
import dev.ringway.testing.Await;
import dev.ringway.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A running store whose map goes missing, goes back or is damaged. */
class LostMapTest {
    private final Path map = THREE.folder().resolve("map.json");

    private static long epochIn(Path file) {
        return MapFile.parse(TextFile.read(file)).epoch();
    }

    private static Cli up() {
        return Cli.run("up", "--dir", THREE.folder());
    }

    @AfterEach
    void allIsWellAgain() {
        on(THREE.up(), "cluster", "status", "--wait", "2m").text();
    }

    @Test
    void theNewestCopyIsPutBackAndUntilThenTheStatusFails() throws IOException {
        byte[] old = Files.readAllBytes(map);
        THREE.kill(1);
        on(THREE, "cluster", "add", "never", "--address", "127.0.0.1:" + THREE.port(4), "--weight", 0)
                .text();
        on(THREE, "cluster", "remove", "never").text();
        long newest = epochIn(map);
        Await.until("the others have it", () -> THREE.info(2, "epoch") == newest && THREE.info(3, "epoch") == newest);
        assertThat(epochIn(THREE.folderOf(1).resolve("last-map.json"))).isLessThan(newest);

        Files.write(map, old);
        Cli status = on(THREE, "cluster", "status");
        assertThat(status.status()).isOne();
        assertThat(status.out().replaceAll("\\s+", " "))
                .contains(
                        "the map is lost or out of date", "node-2 has the newest, of epoch " + newest, "'ringway up'");
        Await.until("the node notices", () -> THREE.info(2, "map_lost") == 1 && THREE.info(2, "map_reachable") == 0);
        Await.until(
                "its log has the remedy",
                () -> Files.readString(THREE.folderOf(2).resolve("log")).contains("Put back the last-map.json"));

        Files.delete(map);
        Cli init =
                on(THREE, "cluster", "init", "--servers", Files.writeString(map.resolveSibling("a.csv"), "name\na\n"));
        assertThat(init.err()).contains("a store that has lost its map", "last-map.json");
        assertThat(map).doesNotExist();
        assertThat(Program.run(THREE.command("up", "--dir", THREE.folder().toString())))
                .contains("was missing", "node-2/last-map.json");
        assertThat(epochIn(map)).isEqualTo(newest);

        Files.write(map, old);
        assertThat(up().err()).contains("had gone back");
        assertThat(epochIn(map)).isEqualTo(newest);
    }

    @Test
    void aDamagedMapIsNotOverwritten() throws IOException {
        Path sound = Files.move(map, map.resolveSibling("sound.json"));
        try {
            Files.writeString(map, "{");
            up().assertRefused("move it aside", "last-map.json");
            assertThat(map).hasContent("{");
            Await.until("the node notices", () -> THREE.info(2, "map_lost") == 1);
        } finally {
            Files.delete(map);
            Files.move(sound, map);
        }
    }

    @Test
    void aFolderThatWasMovedToAnotherNodesNameIsNotErased() throws IOException {
        Path aside = Files.createDirectories(THREE.folder().resolve("node-20/rocksdb"))
                .resolveSibling(".");
        for (String file : new String[] {"identity.yml", "last-map.json"}) {
            Files.copy(THREE.folderOf(2).resolve(file), aside.resolve(file));
        }
        try {
            up().text();
            assertThat(aside.resolve("rocksdb")).exists();
        } finally {
            Program.run(THREE.folder(), "rm", "-r", "node-20");
        }
    }
}
