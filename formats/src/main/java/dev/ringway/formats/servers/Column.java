package dev.ringway.formats.servers;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The columns of a servers table, and the other headings that probably mean them. */
enum Column {
    NAME("host", "hosts", "hostname", "server", "servers", "node", "nodes", "instance", "id"),
    ADDRESS("addr", "ip", "host", "hostname", "port", "endpoint"),
    WEIGHT("capacity", "wt"),
    RACK("zone", "az", "availabilityzone"),
    TOKENS("position", "positions", "points", "vnodes");

    @SuppressWarnings("ImmutableEnumChecker") // From List.of.
    private final List<String> synonyms;

    Column(String... synonyms) {
        this.synonyms = List.of(synonyms);
    }

    static Optional<Column> titled(String heading) {
        return Arrays.stream(values())
                .filter(column -> column.title().equalsIgnoreCase(heading))
                .findFirst();
    }

    String title() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean hasSynonym(String heading) {
        return synonyms.contains(heading.toLowerCase(Locale.ROOT));
    }

    /** Returns whether a heading could be this one misspelt, decorated or in other words. */
    boolean resembles(String heading) {
        String letters = heading.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
        return synonyms.contains(letters) || letters.contains(title()) || isOneSlipFrom(letters, title());
    }

    // One letter added, dropped or changed, or two swapped.
    private static boolean isOneSlipFrom(String typed, String meant) {
        int at = Arrays.mismatch(typed.toCharArray(), meant.toCharArray());
        String typedRest = typed.substring(Math.min(at + 1, typed.length()));
        String meantRest = meant.substring(Math.min(at + 1, meant.length()));
        boolean swapped = !meantRest.isEmpty()
                && typed.substring(at).equals("" + meantRest.charAt(0) + meant.charAt(at) + meantRest.substring(1));
        return swapped
                || typedRest.equals(meantRest)
                || typedRest.equals(meant.substring(at))
                || typed.substring(at).equals(meantRest);
    }
}
