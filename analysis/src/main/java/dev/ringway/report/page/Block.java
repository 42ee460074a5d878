package dev.ringway.report.page;

import java.util.List;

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
     * @param barHeading the heading of the column of bars, or empty if rows have none
     */
    record Table(String heading, List<Column> columns, String barHeading, List<Row> rows) implements Block {}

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
