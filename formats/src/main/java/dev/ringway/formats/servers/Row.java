package dev.ringway.formats.servers;

import dev.ringway.formats.TextFile;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.core.FormatSchema;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.dataformat.csv.CsvFactory;
import tools.jackson.dataformat.csv.CsvReadFeature;
import tools.jackson.dataformat.csv.CsvSchema;

/** A row of a table with something in it. Cells are trimmed, and empty ones at its end are dropped. */
record Row(int line, List<String> cells) {
    private static final CsvFactory CSV =
            CsvFactory.builder().enable(CsvReadFeature.TRIM_SPACES).build();
    // String.strip leaves the no-break and zero-width spaces that come with text pasted from a page.
    private static final String INVISIBLE = "\u00a0\u2007\u202f\u200b\ufeff";
    private static final Pattern COMMENT = Pattern.compile("(?m)^[ \\t]*+#.*+");

    /** Reads up to {@code limit} rows from {@code text}, whose first line is line {@code firstLine} of the file. */
    static List<Row> parse(TextFile file, String text, int firstLine, char separator, int limit) {
        CsvSchema schema = CsvSchema.emptySchema().withColumnSeparator(separator);
        ObjectReadContext context = new ObjectReadContext.Base() {
            @Override
            public FormatSchema getSchema() {
                return schema;
            }
        };
        List<Row> rows = new ArrayList<>();
        int line = firstLine;
        try (JsonParser parser = CSV.createParser(context, COMMENT.matcher(text).replaceAll(""))) {
            while (rows.size() < limit && parser.nextToken() == JsonToken.START_ARRAY) {
                line = firstLine - 1 + parser.currentLocation().getLineNr();
                List<String> cells = new ArrayList<>();
                while (parser.nextToken() == JsonToken.VALUE_STRING) {
                    cells.add(trim(parser.getString()));
                }
                while (!cells.isEmpty() && cells.get(cells.size() - 1).isEmpty()) {
                    cells.remove(cells.size() - 1);
                }
                if (!cells.isEmpty()) {
                    rows.add(new Row(line, cells));
                }
            }
        } catch (JacksonException e) {
            throw file.error(line, "it is not valid CSV: " + e.getOriginalMessage());
        }
        return rows;
    }

    static String trim(String cell) {
        int start = 0;
        int end = cell.length();
        while (start < end && isBlank(cell.charAt(start))) {
            start++;
        }
        while (end > start && isBlank(cell.charAt(end - 1))) {
            end--;
        }
        return cell.substring(start, end);
    }

    private static boolean isBlank(char character) {
        return Character.isWhitespace(character) || INVISIBLE.indexOf(character) >= 0;
    }

    /** Returns the cell in a column, or nothing for column -1 or one past the row's end. */
    String cell(int column) {
        return column >= 0 && column < cells.size() ? cells.get(column) : "";
    }
}
