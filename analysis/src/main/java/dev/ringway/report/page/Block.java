package dev.ringway.report.page;

import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A part of a page. */
public sealed interface Block {
    /** A few figures, each with a label and a remark. */
    record Facts(List<Fact> facts) implements Block {}

    /** One figure. */
    record Fact(String label, String value, String remark) {}

    /** Sentences under a heading. */
    record Notes(String heading, List<String> sentences) implements Block {}

    /**
     * A table. The rows stand in reading order, and their importance says which to keep where not all fit.
     *
     * @param barHeading the heading of the column of bars, a space for none, or empty if rows have no bars
     */
    record Table(String heading, List<Column> columns, String barHeading, List<Row> rows) implements Block {
        /** Returns the {@code count} most important rows, in reading order. */
        public List<Row> mostImportant(int count) {
            return IntStream.range(0, rows.size())
                    .boxed()
                    .sorted(Comparator.comparingDouble(row -> -rows.get(row).importance()))
                    .limit(count)
                    .sorted()
                    .map(rows::get)
                    .toList();
        }

        /** Returns the length of the longest bar, before or after. */
        public double longestBar() {
            return rows.stream()
                    .mapToDouble(row -> Math.max(row.bar().earlier(), row.bar().value()))
                    .max()
                    .orElse(0);
        }
    }

    /** A picture, worked out only if the medium shows it. Tables hold the same facts. */
    record Picture(String heading, String caption, Supplier<Figure> figure) implements Block {}

    /** A table's column. Numbers are set flush right. */
    record Column(String heading, boolean numeric) {
        public static Column text(String heading) {
            return new Column(heading, false);
        }

        public static Column number(String heading) {
            return new Column(heading, true);
        }
    }

    /** A table's row. */
    record Row(List<String> cells, Bar bar, double importance) {}

    /**
     * A length to draw, in any unit that the table's bars share.
     *
     * @param earlier what it was before a change; equal to the value if there was none
     */
    record Bar(double earlier, double value) {
        public static Bar of(double value) {
            return new Bar(value, value);
        }
    }
}
