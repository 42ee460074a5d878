package dev.ringway.report.page;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Sets a page for a terminal. */
public final class TextRenderer {
    /** The rows of a table that fit a screen. */
    public static final int SCREEN_ROWS = 24;

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n]]");
    private static final int BAR_WIDTH = 24;
    private static final int LINE_WIDTH = 100;

    private final StringBuilder out = new StringBuilder();
    private final int mostRows;

    private TextRenderer(int mostRows) {
        this.mostRows = mostRows;
    }

    /** Returns the page as lines of text, with the {@code mostRows} most important rows of each table. */
    public static String render(Page page, int mostRows) {
        TextRenderer text = new TextRenderer(mostRows);
        text.wrap("", "", page.answer());
        text.wrap("", "", page.subject());
        for (Block block : page.blocks()) {
            if (block instanceof Block.Facts facts) {
                text.facts(facts);
            } else if (block instanceof Block.Table table) {
                text.table(table);
            } else if (block instanceof Block.Notes notes) {
                text.notes(notes);
            }
        }
        // Keys are any bytes, and must not drive the terminal.
        return CONTROL.matcher(text.out).replaceAll("\uFFFD");
    }

    private void facts(Block.Facts facts) {
        out.append('\n');
        grid(
                facts.facts().stream()
                        .map(fact -> List.of(fact.label(), fact.value(), fact.remark()))
                        .toList(),
                List.of(false, true, false));
    }

    private void notes(Block.Notes notes) {
        if (!notes.sentences().isEmpty()) {
            out.append('\n').append(notes.heading()).append('\n');
            notes.sentences().forEach(sentence -> wrap("  - ", "    ", sentence));
        }
    }

    private void table(Block.Table table) {
        List<Block.Row> rows = table.rows();
        if (rows.isEmpty()) {
            return;
        }
        List<Block.Row> shown = table.mostImportant(mostRows);
        double longest = table.longestBar();
        List<List<String>> lines = new ArrayList<>();
        lines.add(with(table.columns().stream().map(Block.Column::heading).toList(), table.barHeading()));
        for (Block.Row row : shown) {
            lines.add(with(row.cells(), table.barHeading().isEmpty() ? "" : bar(row.bar(), longest)));
        }
        out.append('\n').append(table.heading()).append('\n');
        grid(lines, with(table.columns().stream().map(Block.Column::numeric).toList(), false));
        if (shown.size() < rows.size()) {
            out.append("  … and ")
                    .append(Words.count(rows.size() - shown.size()))
                    .append(" more; --all shows them\n");
        }
    }

    private static <T> List<T> with(List<T> items, T last) {
        List<T> longer = new ArrayList<>(items);
        longer.add(last);
        return longer;
    }

    // Solid for what stays, + for what comes and - for what goes.
    private static String bar(Block.Bar bar, double longest) {
        int now = (int) Math.round(bar.value() / longest * BAR_WIDTH);
        int earlier = (int) Math.round(bar.earlier() / longest * BAR_WIDTH);
        return "█".repeat(Math.min(now, earlier)) + (now > earlier ? "+" : "-").repeat(Math.abs(now - earlier));
    }

    private void grid(List<List<String>> lines, List<Boolean> flushRight) {
        int[] widths = new int[flushRight.size()];
        for (List<String> line : lines) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], width(line.get(i)));
            }
        }
        for (List<String> line : lines) {
            StringBuilder set = new StringBuilder();
            for (int i = 0; i < widths.length; i++) {
                String padding = " ".repeat(widths[i] - width(line.get(i)));
                set.append("  ").append(flushRight.get(i) ? padding + line.get(i) : line.get(i) + padding);
            }
            out.append(set.toString().stripTrailing()).append('\n');
        }
    }

    // Terminals give two cells to East Asian characters and emoji, and none to combining marks.
    private static int width(String text) {
        int width = 0;
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            int c = text.codePointAt(i);
            boolean wide = (c >= 0x2e80 && c <= 0xd7a3) || (c >= 0xff01 && c <= 0xff60) || c >= 0x1f300;
            width += Character.getType(c) == Character.NON_SPACING_MARK ? 0 : wide ? 2 : 1;
        }
        return width;
    }

    private void wrap(String firstIndent, String indent, String sentence) {
        StringBuilder line = new StringBuilder(firstIndent);
        String gap = "";
        for (String word : sentence.split(" ", -1)) {
            if (!gap.isEmpty() && line.length() + 1 + word.length() > LINE_WIDTH) {
                out.append(line).append('\n');
                line = new StringBuilder(indent);
                gap = "";
            }
            line.append(gap).append(word);
            gap = " ";
        }
        out.append(line).append('\n');
    }
}
