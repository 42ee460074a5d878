package dev.ringway.store.folder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cluster.Roster;
import dev.ringway.testing.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files of format 1 never change: every later release must read them. */
class FrozenFolderTest {
    @Test
    void aFolderOfTheFirstFormatNamesItsMemberAndItsSlots(@TempDir Path path) throws IOException {
        for (String file : List.of("identity.yml", "last-map.json")) {
            Files.copy(Checkout.path("store/src/test/resources/frozen/" + file), path.resolve(file));
        }
        try (DataFolder folder = DataFolder.open(path)) {
            Roster roster = folder.keptMap().orElseThrow().roster().orElseThrow();
            String disk = folder.identity().orElseThrow().disk();
            assertThat(roster.memberOn(disk)).contains(new Roster.Member(1, "node-1", "127.0.0.1:23101", disk));
            assertThat(roster.runs().get(0).replicas()).hasSize(3).startsWith(new Roster.Seat(1, 1));
        }
    }
}
