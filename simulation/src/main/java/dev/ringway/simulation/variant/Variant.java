package dev.ringway.simulation.variant;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One way to break the protocol, as edits to its sources. {@code simulation/variants.txt} lists them.
 *
 * @param quick whether a few hundred seeds are enough to catch it
 */
public record Variant(String name, boolean quick, List<Edit> edits) {
    private static final Pattern TOKEN = Pattern.compile("\\w+|\\S");

    /** Replaces text that occurs once in a class, whatever its layout. The class is named below {@code dev.ringway}. */
    public record Edit(String type, String before, String after) {
        Path file(Path checkout) {
            String module = type.substring(0, type.indexOf('.'));
            return checkout.resolve(module + "/src/main/java/dev/ringway/" + type.replace('.', '/') + ".java");
        }

        String apply(String source) {
            Matcher matcher = Pattern.compile(TOKEN.matcher(before)
                            .results()
                            .map(MatchResult::group)
                            .map(Pattern::quote)
                            .collect(Collectors.joining("\\s*")))
                    .matcher(source);
            long matches = matcher.results().count();
            if (matches != 1) {
                throw new IllegalStateException("simulation/variants.txt expects this once in " + type
                        + ", but it is there " + matches + " times: " + before);
            }
            return matcher.replaceFirst(Matcher.quoteReplacement(after));
        }
    }

    public static List<Variant> all(Path checkout) {
        List<Variant> variants = new ArrayList<>();
        for (String paragraph :
                read(checkout.resolve("simulation/variants.txt")).split("\n\n", -1)) {
            List<String> lines =
                    paragraph.lines().filter(line -> !line.startsWith("#")).toList();
            if (!lines.isEmpty()) {
                variants.add(parse(lines));
            }
        }
        return variants;
    }

    private static Variant parse(List<String> lines) {
        List<Edit> edits = new ArrayList<>();
        for (int at = 1; at < lines.size(); at += 3) {
            edits.add(new Edit(field(lines, at, '@'), field(lines, at + 1, '-'), field(lines, at + 2, '+')));
        }
        boolean quick = lines.get(0).startsWith("*");
        return new Variant(field(lines, 0, quick ? '*' : '='), quick, edits);
    }

    private static String field(List<String> lines, int index, char sign) {
        if (index >= lines.size() || lines.get(index).indexOf(sign) != 0) {
            throw new IllegalStateException(
                    "simulation/variants.txt lacks a line with " + sign + " in " + lines.get(0));
        }
        return lines.get(index).substring(1).strip();
    }

    /** Returns the patched source of each edited file. It fails if an edit no longer applies. */
    public Map<Path, String> patch(Path checkout) {
        Map<Path, String> sources = new LinkedHashMap<>();
        for (Edit edit : edits) {
            sources.compute(edit.file(checkout), (file, source) -> edit.apply(source == null ? read(file) : source));
        }
        return sources;
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
