package dev.ringway.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** A table of results, printed as Markdown so that it can go into the docs as it is. */
public final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    public Table(String... headings) {
        rows.add(List.of(headings));
        rows.add(Collections.nCopies(headings.length, "---"));
    }

    public void add(String... cells) {
        rows.add(List.of(cells));
    }

    /** Writes a figure with no more digits than a measurement has. */
    public static String figure(double value) {
        return String.format(Locale.ROOT, value < 1 ? "%.2f" : value < 100 ? "%.1f" : "%,.0f", value);
    }

    public static String ratio(double value) {
        return String.format(Locale.ROOT, value < 2 ? "%.2f×" : value < 20 ? "%.1f×" : "%.0f×", value);
    }

    public static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    public void print() {
        System.out.printf(
                "%nJava %s, %d cores, %s%n%n",
                Runtime.version(), Runtime.getRuntime().availableProcessors(), System.getProperty("os.arch"));
        rows.forEach(row -> System.out.println("| " + String.join(" | ", row) + " |"));
    }
}
