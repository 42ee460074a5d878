package dev.ringway.formats.servers;

import static dev.ringway.formats.InputException.quote;

import dev.ringway.formats.TextFile;
import dev.ringway.formats.internal.NodeList;
import dev.ringway.formats.internal.Numbers;
import dev.ringway.placement.Node;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Topology;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads a CSV with a header, or a bare list. It takes what is clear, and refuses what could be read two ways. */
final class ServerTable {
    private static final String HEADER_HINT = "put a header such as name,weight,rack above the servers";
    private static final Pattern TRAILING_COMMENT = Pattern.compile("\\s#.*");
    private static final Pattern NOT_IN_A_BARE_NAME = Pattern.compile("[\\h,;|]|:$|^[-=_*]+$");
    private static final Pattern FENCE = Pattern.compile("\\s*+(```++|~~~++)\\w*+\\s*+");
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"");
    private static final Pattern SUM = Pattern.compile("(?i)((grand |sub)?totals?|sum):?");
    private static final Pattern THOUSANDS = Pattern.compile("[1-9]\\d{0,2}[.,]\\d{3}");
    private static final Pattern BETWEEN_TOKENS = Pattern.compile("[\\s;]+|,\\s+");

    private final TextFile file;
    private final NodeList servers;
    private final RackNames racks = new RackNames();

    private ServerTable(TextFile file) {
        this.file = file;
        this.servers = new NodeList(file);
    }

    static Servers parse(TextFile file) {
        ServerTable table = new ServerTable(file);
        List<String> lines = file.text()
                .lines()
                .map(line -> FENCE.matcher(line).matches() ? "" : line)
                .toList();
        Header.find(file, lines).ifPresentOrElse(header -> table.readRows(header, lines), () -> table.readList(lines));
        return Servers.of(table.servers, Optional.empty());
    }

    private void readList(List<String> lines) {
        boolean first = true;
        for (int i = 0; i < lines.size(); i++) {
            String name = bareName(lines.get(i));
            if (name.isEmpty()) {
                continue;
            }
            if (NOT_IN_A_BARE_NAME.matcher(name).find()) {
                // Not quoted: this may be a config of a kind that is unknown here, with a password on this line.
                throw file.error(
                        i + 1, "the line is not one name or host:port; start a title with #, or " + HEADER_HINT);
            }
            if (first && Column.NAME.hasSynonym(name)) {
                throw file.error(i + 1, quote(name) + " could be a heading or a server; make 'name' the first line");
            }
            first = false;
            servers.add(i + 1, () -> Node.of(name));
        }
    }

    private static String bareName(String line) {
        String name = Row.trim(TRAILING_COMMENT.matcher(" " + line).replaceFirst(""));
        int end = name.length();
        while (end > 0 && ",;".indexOf(name.charAt(end - 1)) >= 0) {
            end--;
        }
        name = name.substring(0, end);
        return Row.trim(QUOTED.matcher(name).matches() ? name.substring(1, end - 1) : name);
    }

    private void readRows(Header header, List<String> lines) {
        int headerLine = header.row().line();
        checkTitle(header, lines);
        List<String> others = header.otherHeadings(file);
        if (!others.isEmpty()) {
            servers.warn(headerLine, "not used: column " + String.join(", ", others));
        }
        String body = String.join("\n", lines.subList(headerLine, lines.size()));
        for (Row row : Row.parse(file, body, headerLine + 1, header.separator(), 2 * Topology.MAX_NODES + 2)) {
            if (!row.cells().equals(header.row().cells())) {
                servers.add(row.line(), () -> node(header, row));
            }
        }
    }

    // A list may hold a server that is called "name". Taking that for a header would drop the servers above it.
    private void checkTitle(Header header, List<String> lines) {
        int above = header.row().line() - 1;
        if (above > 0 && header.row().cells().size() == 1) {
            String name = bareName(lines.get(above - 1));
            if (!name.isEmpty() && !NOT_IN_A_BARE_NAME.matcher(name).find() && !name.startsWith("sep=")) {
                throw file.error(
                        above + 1,
                        quote(header.row().cell(0)) + " could be a heading or a server; start a title with #, or make"
                                + " the heading the first line");
            }
        }
    }

    private Node node(Header header, Row row) {
        if (row.cells().size() > header.row().cells().size()) {
            throw new PlacementException("the row has " + row.cells().size() + " values, and the header has "
                    + header.row().cells().size() + "; quote a value that holds the separator");
        }
        String address = header.cell(row, Column.ADDRESS);
        String name = header.cell(row, Column.NAME).isEmpty() ? address : header.cell(row, Column.NAME);
        if (name.isEmpty()) {
            throw new PlacementException("the row has no name and no address");
        }
        if (SUM.matcher(name).matches()) {
            throw new PlacementException(quote(name) + " looks like a sum, not a server; remove the row");
        }
        boolean alone = row.cells().size() == 1 && header.row().cells().size() > 1;
        if (alone && NOT_IN_A_BARE_NAME.matcher(name).find()) {
            throw new PlacementException(
                    quote(name) + " looks like a note or a row with another separator;" + " start a note with #");
        }
        // A rack is only compared, never hashed, so its two forms in Unicode may be made one.
        String rack = Normalizer.normalize(header.cell(row, Column.RACK), Normalizer.Form.NFC);
        racks.check(rack, "on line " + row.line());
        return new Node(
                name,
                address.isEmpty() ? name : address,
                weight(header.cell(row, Column.WEIGHT), header.separator()),
                rack,
                tokens(header.cell(row, Column.TOKENS)));
    }

    private static double weight(String text, char separator) {
        if (text.isEmpty()) {
            return 1;
        }
        // Where the comma is the decimal mark, spreadsheets separate by semicolons and group thousands by dots.
        if (THOUSANDS.matcher(text).matches() && (text.contains(",") || separator == ';')) {
            throw new PlacementException("the weight " + quote(text) + " could be a fraction or thousands; write "
                    + text.replaceAll("[.,]", "") + " or " + text.replace(',', '.') + "0");
        }
        return Numbers.decimal(text.replace(',', '.'))
                .orElseThrow(
                        () -> new PlacementException("the weight " + quote(text) + " is not a number of 0 or more"));
    }

    private static List<Long> tokens(String text) {
        List<Long> tokens = new ArrayList<>();
        for (String token : text.isEmpty() ? new String[0] : BETWEEN_TOKENS.split(text, -1)) {
            tokens.add(Numbers.token(token)
                    .orElseThrow(() -> new PlacementException("the token " + quote(token)
                            + " is not a whole number of 64 bits; separate tokens by spaces, and keep a"
                            + " spreadsheet from rounding them")));
        }
        return tokens;
    }
}
