package dev.ringway.formats.servers;

import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The row that names a table's columns, and the separator that it uses. */
record Header(Row row, char separator, Map<Column, Integer> columns) {
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
    private static final int LINES_SEARCHED = 50;

    /** Finds the first line with a known heading. What stands above it is a title. */
    static Optional<Header> find(TextFile file, List<String> lines) {
        for (int i = 0; i < Math.min(lines.size(), LINES_SEARCHED); i++) {
            String line = lines.get(i);
            if (line.stripLeading().startsWith("#")) {
                continue;
            }
            // Of the separators that show a heading, the one that gives most cells.
            Row best = new Row(0, List.of());
            char bestSeparator = ',';
            for (char separator : SEPARATORS) {
                if (hasHeading(line, separator)) {
                    Row row = Row.parse(file, line, i + 1, separator, 1).get(0);
                    if (row.cells().size() > best.cells().size()) {
                        best = row;
                        bestSeparator = separator;
                    }
                }
            }
            if (!best.cells().isEmpty()) {
                return Optional.of(new Header(best, bestSeparator, columnsOf(file, best)));
            }
        }
        return Optional.empty();
    }

    private static boolean hasHeading(String line, char separator) {
        for (String cell : line.replace("\"", "").split("[" + separator + "]", -1)) {
            if (Column.titled(Row.trim(cell)).isPresent()) {
                return true;
            }
        }
        return false;
    }

    private static Map<Column, Integer> columnsOf(TextFile file, Row row) {
        Map<Column, Integer> columns = new EnumMap<>(Column.class);
        for (int i = 0; i < row.cells().size(); i++) {
            Optional<Column> column = Column.titled(row.cell(i));
            if (column.isPresent() && columns.put(column.get(), i) != null) {
                throw file.error(
                        row.line(),
                        "there are two columns named " + column.get().title());
            }
        }
        return columns;
    }

    /**
     * Returns the headings that mean nothing here. One that resembles a missing column is refused, as passing over
     * "wieght" would misplace keys.
     */
    List<String> otherHeadings(TextFile file) {
        boolean namesNodes = columns.containsKey(Column.NAME) || columns.containsKey(Column.ADDRESS);
        List<String> others = new ArrayList<>();
        for (String heading : row.cells()) {
            if (heading.isEmpty() || Column.titled(heading).isPresent()) {
                continue;
            }
            for (Column column : Column.values()) {
                if (!columns.containsKey(column) && column.resembles(heading)) {
                    throw file.error(
                            row.line(),
                            "unknown column " + InputException.quote(heading) + "; rename it to '" + column.title()
                                    + "' if that is what it holds, or else remove it");
                }
            }
            others.add(InputException.quote(heading));
        }
        if (!namesNodes) {
            throw file.error(row.line(), "the header needs a column 'name' or 'address'");
        }
        return others;
    }

    String cell(Row of, Column column) {
        return of.cell(columns.getOrDefault(column, -1));
    }
}
