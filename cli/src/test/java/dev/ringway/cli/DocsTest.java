package dev.ringway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Checkout;
import dev.ringway.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The docs' snippets compile and run, their commands succeed, and their links lead somewhere. */
class DocsTest {
    private static final Pattern LINK = Pattern.compile("]\\((?!http)([^)#]*)(?:#([^)]*))?\\)");
    private static final List<String> PACKAGES = List.of(
            "java.util",
            "dev.ringway.hash",
            "dev.ringway.placement",
            "dev.ringway.ownership",
            "dev.ringway.route",
            "dev.ringway.plan",
            "dev.ringway.compat");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"README.md", "docs/library.md"})
    void javaSnippetsRun(String page) throws IOException {
        String imports =
                PACKAGES.stream().map(name -> "import " + name + ".*;\n").collect(Collectors.joining());
        Path source = Files.writeString(
                folder.resolve("Snippets.java"),
                imports + "class Snippets { public static void main(String[] args) throws Exception {\n"
                        + blocks(page, "java") + "System.out.print(\"ran\"); } }");
        assertThat(Program.run(new ProcessBuilder(Checkout.java(List.of(), source.toString()))))
                .endsWith("ran");
    }

    @ParameterizedTest
    @ValueSource(strings = {"README.md", "docs/command-line.md", "docs/simulate.md"})
    void commandsSucceed(String page) throws IOException {
        Files.createSymbolicLink(folder.resolve("ringway"), Checkout.path("ringway"));
        Files.createSymbolicLink(folder.resolve("examples"), Checkout.path("examples"));
        // Not ./test, which is running now.
        String script = blocks(page, "sh").replaceAll("(?m)^\\./test.*$", "");
        assertThat(Program.run(folder, "bash", "-eo", "pipefail", "-c", script)).isNotBlank();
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

    private static String blocks(String page, String language) throws IOException {
        String code = Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(Files.readString(Checkout.path(page)))
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining());
        assertThat(code).isNotBlank();
        return code;
    }
}
