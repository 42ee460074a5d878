package dev.ringway.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A recording of where another system put some keys: a folder with case.json, servers.csv and expected.tsv. */
public record Vector(Path folder) {
    private static final Pattern FIELD = Pattern.compile("\"(\\w+)\": (?:\"(.*)\"|(\\w+))");

    public static List<Vector> all() throws IOException {
        try (Stream<Path> files = Files.walk(root())) {
            return files.filter(file -> file.endsWith("case.json"))
                    .sorted()
                    .map(file -> new Vector(file.resolveSibling("")))
                    .toList();
        }
    }

    /** Takes a name such as {@code nginx/down}. */
    public static Vector named(String name) {
        return new Vector(root().resolve(name));
    }

    private static Path root() {
        return Checkout.path("core/src/test/resources/vectors");
    }

    public String profile() {
        return folder.getName(folder.getNameCount() - 2).toString();
    }

    public Map<String, String> options() {
        Map<String, String> options = new LinkedHashMap<>();
        FIELD.matcher(text("case.json"))
                .results()
                .forEach(field -> options.put(field.group(1), field.group(field.group(2) == null ? 3 : 2)));
        options.keySet().removeAll(List.of("profile", "recorded_from"));
        return options;
    }

    public String text(String file) {
        try {
            return Files.readString(folder.resolve(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<String> keys() {
        return text("expected.tsv")
                .lines()
                .map(line -> line.substring(0, line.lastIndexOf('\t')))
                .toList();
    }

    @Override
    public String toString() {
        return profile() + "/" + folder.getFileName();
    }
}
