package dev.ringway.formats.configs;

import dev.ringway.formats.TextFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts haproxy.cfg into sections, and gives each backend the defaults that it inherits. */
final class HaproxySections {
    private static final Pattern WORD =
            Pattern.compile("#.*+|(?<word>(?:\"(?:[^\"\\\\]++|\\\\.)*+\"|'[^']*+'|\\\\.|[^\\s#])++)");
    private static final Set<String> OTHER_SECTIONS = Set.of(
            "global",
            "frontend",
            "userlist",
            "peers",
            "resolvers",
            "mailers",
            "ring",
            "cache",
            "program",
            "http-errors",
            "log-forward",
            "fcgi-app",
            "crt-store",
            "traces",
            "acme");
    private static final int DEEPEST_INHERITANCE = 100;

    private HaproxySections() {}

    /** {@code conditional} says whether it stands between {@code .if} and {@code .endif}. */
    record Line(Directive directive, boolean conditional) {}

    /** A section's own lines, its heading first. */
    record Section(@Nullable Section defaults, int depth, List<Line> own) {
        Directive heading() {
            return own.get(0).directive();
        }

        /** Returns the lines that it inherits, and then its own. */
        List<Line> lines() {
            List<Line> lines = defaults == null ? new ArrayList<>() : defaults.lines();
            lines.addAll(own);
            return lines;
        }
    }

    /** Returns the {@code backend} and {@code listen} sections. */
    static List<Section> backends(TextFile file) {
        List<Section> backends = new ArrayList<>();
        Map<String, Section> namedDefaults = new HashMap<>();
        Section latestDefaults = null;
        List<Line> current = new ArrayList<>();
        int conditions = 0;
        List<String> lines = file.lines();
        for (int i = 0; i < lines.size(); i++) {
            Directive directive = new Directive(file, i + 1, words(lines.get(i)));
            String keyword = directive.keyword();
            conditions += keyword.equals(".if") ? 1 : keyword.equals(".endif") ? -1 : 0;
            if (keyword.equals("defaults")) {
                current = new ArrayList<>();
                latestDefaults = section(directive, null, namedDefaults, current);
                namedDefaults.put(directive.word(1), latestDefaults);
            } else if (keyword.equals("backend") || keyword.equals("listen")) {
                current = new ArrayList<>();
                backends.add(section(directive, latestDefaults, namedDefaults, current));
            } else if (OTHER_SECTIONS.contains(keyword)) {
                current = new ArrayList<>();
            }
            current.add(new Line(directive, conditions > 0));
        }
        return backends;
    }

    private static Section section(
            Directive heading, @Nullable Section otherwise, Map<String, Section> named, List<Line> lines) {
        int from = heading.words().indexOf("from");
        Section defaults = from < 0 ? otherwise : named.get(heading.word(from + 1));
        if (from >= 0 && defaults == null) {
            throw heading.error("no earlier defaults section has the name that follows 'from'");
        }
        int depth = defaults == null ? 0 : defaults.depth() + 1;
        if (depth > DEEPEST_INHERITANCE) {
            throw heading.error("defaults are inherited through more than " + DEEPEST_INHERITANCE + " sections");
        }
        return new Section(defaults, depth, lines);
    }

    private static List<String> words(String line) {
        List<String> words = new ArrayList<>();
        for (Matcher word = WORD.matcher(line); word.find() && word.group("word") != null; ) {
            words.add(word.group().replace("\"", "").replace("'", ""));
        }
        return words;
    }
}
