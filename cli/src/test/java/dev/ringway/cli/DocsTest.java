package dev.ringway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.compat.Profiles;
import dev.ringway.hash.KeyHash;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.Manual;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The docs' snippets compile and run, their commands succeed, and their links lead somewhere. */
class DocsTest {
    private static final Pattern LINK = Pattern.compile("]\\((?!http)([^)#]*)(?:#([^)]*))?\\)");
    private static final String PLACEMENT = "dev.ringway.placement";

    @TempDir
    Path folder;

    @Test
    void theReadmesSnippetRuns() {
        Manual.page("README.md").runJava(folder, "", PLACEMENT, "dev.ringway.ownership");
    }

    @Test
    void theLibrarysPageRunsWithTheImportsThatItShows() throws IOException {
        Manual page = Manual.page("docs/library.md");
        page.runShell(folder);
        page.runJava(folder, "");
        String version = page.block("xml", "ringway-core").replaceAll("(?s).*(<version>.*</version>).*", "$1");
        assertThat(Files.readString(Checkout.path("bom/pom.xml"))).contains(version);
    }

    @ParameterizedTest
    @ValueSource(strings = {"docs/command-line.md", "docs/simulate.md", "docs/profiles.md", "docs/slot-table.md"})
    void commandsSucceed(String page) {
        Manual.shell(folder, "cp examples/nutcracker.yml old.yml; sed s/fnv1a_64/murmur/ old.yml >new.yml");
        assertThat(Manual.page(page).runShell(folder)).isNotBlank();
    }

    @Test
    void commandsPrintWhatIsShown() {
        Manual.page("docs/command-line.md").runConsole(folder);
    }

    @ParameterizedTest
    @ValueSource(strings = {"docs/profiles.md", "docs/slot-table.md"})
    void snippetsRun(String page) {
        Manual.page(page)
                .runJava(folder, "Topology nodes = Topology.named(\"db-1\", \"db-2\", \"db-3\", \"db-4\");", PLACEMENT);
    }

    @Test
    void theSlotTableThatIsShownCanBeRead() throws IOException {
        String map = """
     {"format": 1, "cluster": "c", "epoch": 1, "nodes": [{"name": "a"}, {"name": "b"}, {"name": "c"}], %s}
     """.formatted(Manual.page("docs/slot-table.md").block("json", "table"));
        Path file = Files.writeString(folder.resolve("map.json"), map);
        assertThat(Cli.run("locate", "--servers", file, "foo").text()).isEqualTo("foo\tc,a,b\n"); // Slot 12182.
    }

    @Test
    void theTablesOfHashesDefaultsAndProfilesAreTrue() throws IOException {
        for (KeyHash hash : List.of(KeyHash.xxh3(), KeyHash.murmur3(), KeyHash.fnv1a())) {
            assertThat(Files.readString(Checkout.path("docs/specification.md")))
                    .containsPattern("`%s` .* `0x%016x`".formatted(hash, hash.hash("user:42")));
        }
        String algorithms =
                Files.readString(Checkout.path("docs/algorithms.md")).replace(",", "");
        for (String name : Placements.NAMES) {
            Placements.of(Scheme.of(name), Topology.named("a"))
                    .scheme()
                    .options()
                    .forEach((option, value) -> assertThat(algorithms)
                            .contains(
                                    option.equals("hash")
                                            ? "| `" + name + "` |"
                                            : "| `%s` | `%s` | %s |".formatted(name, option, value)));
        }
        assertThat(Files.readString(Checkout.path("docs/profiles.md")))
                .contains(Profiles.NAMES.stream()
                        .map(name -> "| `" + name + "` |")
                        .toList());
    }

    @Test
    void theReadmesCommandsSucceed() {
        // Not ./test, which is running now.
        assertThat(Manual.page("README.md").replacing("./test", "true").runShell(folder))
                .isNotBlank();
    }

    @Test
    void linksLeadSomewhere() throws IOException {
        List<Path> pages = new ArrayList<>(List.of(Checkout.path("README.md")));
        try (Stream<Path> docs = Files.list(Checkout.path("docs"))) {
            docs.filter(page -> page.toString().endsWith(".md")).forEach(pages::add);
        }
        for (Path page : pages) {
            for (MatchResult link :
                    LINK.matcher(Files.readString(page)).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                assertThat(target).as("a link in %s", page).exists();
                if (link.group(2) != null) {
                    assertThat(Files.readString(target))
                            .as("a link in %s", page)
                            .containsPattern("(?im)^#+ \\W*" + link.group(2).replace("-", "\\W+") + "\\W*$");
                }
            }
        }
    }
}
