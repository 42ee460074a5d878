package dev.ringway.formats.keys;

import dev.ringway.formats.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Looks at the first lines of a keys file for signs that it was not written as one. Any bytes can be a key, so none of
 * them is an error.
 */
final class Doubts {
    private static final int LINES_SEEN = 100;
    private static final Pattern WEIGHT_WITHOUT_TAB =
            Pattern.compile("(?s).*[,;]\"?[0-9]{1,18}+(\\.[0-9]{1,18}+)?\"?[,;]?| {1,18}+[0-9]{1,18}+ .*");

    private final List<Line> lines = new ArrayList<>();

    private record Line(long number, String key, boolean weighted) {}

    boolean wantsMore() {
        return lines.size() < LINES_SEEN;
    }

    void see(long line, String key, boolean weighted) {
        lines.add(new Line(line, key, weighted));
    }

    /** Returns the likeliest mistake, with its line. */
    Optional<String> warning(String file) {
        List<Line> bare = lines.stream().filter(line -> !line.weighted).toList();
        List<Line> joined = bare.stream()
                .filter(line -> WEIGHT_WITHOUT_TAB.matcher(line.key).matches())
                .toList();
        List<Line> padded = lines.stream()
                .filter(line -> line.key.startsWith(" ") || line.key.endsWith(" "))
                .toList();
        if (2 * joined.size() > lines.size()) {
            return at(file, joined, "is one key; if the number is its weight, put it last, after a tab");
        }
        if (2 * bare.size() < lines.size() && !bare.isEmpty()) {
            return at(file, bare, "counts as a key of weight 1, though most lines have a weight");
        }
        return at(file, padded, "counts as a key with its spaces");
    }

    private static Optional<String> at(String file, List<Line> doubtful, String doubt) {
        return doubtful.stream()
                .findFirst()
                .map(line -> InputException.printable(
                        file + ":" + line.number + ": " + InputException.quote(line.key) + " " + doubt));
    }
}
