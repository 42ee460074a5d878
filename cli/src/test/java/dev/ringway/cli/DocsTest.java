package dev.ringway.cli;

import static org.assertj.core.api.Assertions.assertThat;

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
    private static final String[] PACKAGES = {
        "dev.ringway.hash",
        "dev.ringway.placement",
        "dev.ringway.ownership",
        "dev.ringway.route",
        "dev.ringway.plan",
        "dev.ringway.compat"
    };

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"README.md", "docs/library.md"})
    void javaSnippetsRun(String page) {
        Manual.page(page).runJava(folder, "", PACKAGES);
    }

    @ParameterizedTest
    @ValueSource(strings = {"docs/command-line.md", "docs/simulate.md"})
    void commandsSucceed(String page) {
        assertThat(Manual.page(page).runShell(folder)).isNotBlank();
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
