package dev.ringway.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A page of the docs, or part of one, whose fenced blocks a test runs as a reader would.
 *
 * <pre>{@code
 * Manual.page("docs/store.md").section("Trying it").replacing("7001", port).runShell(folder);
 * }</pre>
 *
 * Whatever is asked for must be there, so a test fails when its page drifts away from it.
 */
public final class Manual {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```(\\w*)\n(.*?)^ *```$");
    private static final String ANY_TEXT = "…";

    private final String name;
    private final String text;

    private Manual(String name, String text) {
        this.name = name;
        this.text = text;
    }

    /** Reads a page, given its path from the root of the checkout. */
    public static Manual page(String path) {
        try {
            return new Manual(path, Files.readString(Checkout.path(path)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the part from a heading to the next one of its level or above. */
    public Manual section(String heading) {
        // A comment in a block is no heading.
        String prose = BLOCK.matcher(text).replaceAll(block -> "x".repeat(block.end() - block.start()));
        Matcher start =
                Pattern.compile("(?m)^(#+) " + Pattern.quote(heading) + "$").matcher(prose);
        require(start.find(), "has no heading " + heading);
        Matcher end =
                Pattern.compile("(?m)^#{1," + start.group(1).length() + "} ").matcher(prose);
        return new Manual(
                name + ", " + heading,
                text.substring(start.start(), end.find(start.end()) ? end.start() : text.length()));
    }

    /** Returns this with a port, a path or the like swapped for one that suits the test. */
    public Manual replacing(String written, Object actual) {
        require(text.contains(written), "does not say " + written);
        return new Manual(name, text.replace(written, String.valueOf(actual)));
    }

    /** Returns the content of each block in a language, of which there must be one or more. */
    public List<String> blocks(String language) {
        List<String> blocks = BLOCK.matcher(text)
                .results()
                .filter(block -> block.group(1).equals(language))
                .map(block -> block.group(2))
                .toList();
        require(!blocks.isEmpty(), "has no block of " + language);
        return blocks;
    }

    /** Returns the first block in a language that holds {@code part}, such as a config to save and use. */
    public String block(String language, String part) {
        return blocks(language).stream()
                .filter(block -> block.contains(part))
                .findFirst()
                .orElseThrow(() -> new AssertionError(name + " has no block of " + language + " with " + part));
    }

    /** Runs the {@code sh} blocks as one script, and returns its output. Every command must succeed. */
    public String runShell(Path folder) {
        return shell(folder, String.join("", blocks("sh")));
    }

    /**
     * Runs each line that starts with {@code $} in the {@code console} blocks, in a shell of its own. It must succeed
     * and print the lines that follow it, if any do. There, {@code …} stands for any text, and spacing does not count.
     */
    public void runConsole(Path folder) {
        String[] steps = String.join("", blocks("console")).split("(?m)^\\$ ", -1);
        for (String step : List.of(steps).subList(1, steps.length)) {
            String[] commandAndOutput = step.split("(?<!\\\\)\n", 2);
            String shown = squeeze(commandAndOutput[1]);
            String printed = shell(folder, commandAndOutput[0]);
            String pattern = Stream.of(shown.split(ANY_TEXT, -1))
                    .map(part -> Pattern.quote(part.strip()))
                    .collect(Collectors.joining(".*"));
            require(
                    shown.isEmpty() || squeeze(printed).matches(pattern),
                    "shows\n" + step + "but the command prints\n" + printed);
        }
    }

    /**
     * Runs the {@code java} blocks as the body of one method, on this JVM's class path, and returns their output.
     *
     * @param given statements that declare what the page takes for granted
     * @param packages imported whole, beside {@code java.util} and the blocks' own imports
     */
    public String runJava(Path folder, String given, String... packages) {
        List<String> imports = new ArrayList<>(List.of("import java.util.*;"));
        Stream.of(packages).forEach(each -> imports.add("import " + each + ".*;"));
        List<String> body = new ArrayList<>(List.of(given));
        String.join("", blocks("java"))
                .lines()
                .forEach(line -> (line.startsWith("import ") ? imports : body).add(line));
        String source =
                "%s%nclass Snippets { public static void main(String[] args) throws Exception {%n%s%nSystem.exit(0); } }"
                        .formatted(String.join("\n", imports), String.join("\n", body));
        try {
            Path file = Files.writeString(folder.resolve("Snippets.java"), source);
            List<String> flags = List.of("-Dfile.encoding=UTF-8", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
            return Program.run(new ProcessBuilder(Checkout.java(flags, file.toString())).directory(folder.toFile()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a script in a folder that is given {@code ./ringway} and {@code examples}, with {@code ringway} on the path. */
    public static String shell(Path folder, String script) {
        try {
            for (String entry : List.of("ringway", "examples")) {
                if (!Files.exists(folder.resolve(entry), LinkOption.NOFOLLOW_LINKS)) {
                    Files.createSymbolicLink(folder.resolve(entry), Checkout.path(entry));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // The first call may build, which is no part of the script's output.
        String prelude = "PATH=$PWD:$PATH; ringway --version >/dev/null 2>&1 || ringway --version\n";
        return Program.run(folder, "bash", "-eo", "pipefail", "-c", prelude + script);
    }

    private static String squeeze(String text) {
        return text.strip().replaceAll("\\s+", " ");
    }

    private void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(name + " " + otherwise);
        }
    }
}
