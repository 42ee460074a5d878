package dev.ringway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.placement.Placements;
import dev.ringway.placement.Topology;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real launcher, through a link in another folder. */
class LauncherTest {
    @TempDir
    Path folder;

    @BeforeEach
    void linkTheLauncher() throws IOException {
        Files.createSymbolicLink(folder.resolve("link"), Checkout.path("ringway"));
        Files.writeString(folder.resolve("servers"), "a\nb\nc\n");
        shell("./link --version");
    }

    @Test
    void keysArriveAsUtf8InAnyLocale() {
        assertThat(shell("LC_ALL=C ./link locate --servers servers $'\\xe9\\x94\\xae'"))
                .isEqualTo(
                        "键\t" + Placements.ring(Topology.named("a", "b", "c")).owner("键") + "\n");
    }

    @Test
    void moreKeysThanFitInMemoryStreamThrough() {
        assertThat(shell("seq 100000000000 100008000000 | RINGWAY_JAVA_OPTS='-Xms16m -Xmx16m'"
                        + " ./link plan --servers servers --add d --keys - --json"))
                .contains("\"keys\":8000001");
    }

    @Test
    void aClosedPipeIsSilentAndAFullDiskIsNot() {
        assertThat(shell("seq 1000000 | ./link locate --servers servers --keys - | head -1"))
                .hasLineCount(1);
        assertThat(shell("./link inspect --servers servers --json >/dev/full; echo $?"))
                .isEqualTo("ringway: cannot write the output: No space left on device\n1\n");
    }

    @Test
    void theClassArchiveHoldsWhatReadsAMapAndWritesAPage() {
        shell("./link plan --servers servers --add x --out map.json");
        assertThat(shell("RINGWAY_JAVA_OPTS=-verbose:class ./link inspect --servers map.json --html page.html"))
                .contains("MapReader source: shared", "JsonFactory source: shared", "HtmlRenderer source: shared");
    }

    private String shell(String script) {
        return Program.run(folder, "bash", "-c", script);
    }
}
