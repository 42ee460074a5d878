package dev.ringway.report.html;

import dev.ringway.report.page.Figure;
import dev.ringway.report.page.Words;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A figure laid out as SVG paths and labels. Styles are classes in the page's style sheet. */
public record Drawing(int width, int height, List<Shape> shapes, List<Label> labels, List<Key> legend) {
    private static final int LONGEST_LABEL = 20;
    private static final int WIDEST_LABEL = 130;
    private static final double LETTER_WIDTH = 6.5;

    /** A path, with what it says under the pointer. */
    public record Shape(String path, String style, String tip) {}

    /** A text, cut short to fit, with its whole form, and the width to squeeze it into if it may be too wide. */
    public record Label(
            String x,
            String y,
            String text,
            String whole,
            String style,
            @Nullable String width) {}

    /** An entry of the legend: a sample of a style, as a path in a box of 28 by 12. */
    public record Key(List<Shape> sample, String text) {}

    Drawing(int width, int height) {
        this(width, height, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    public static Drawing of(Figure figure) {
        if (figure instanceof Figure.Ring ring) {
            return RingDrawing.of(ring);
        }
        return figure instanceof Figure.Flows flows ? FlowDrawing.of(flows) : CurveDrawing.of((Figure.Curves) figure);
    }

    void label(double x, double y, String text, String style) {
        String shown = shorten(text);
        double guess = shown.codePoints()
                        .map(c -> c > 'z' || (c >= '@' && c <= 'Z') || c == 'm' || c == 'w' ? 3 : 2)
                        .sum()
                * LETTER_WIDTH
                / 2;
        String squeezed =
                style.startsWith("name") && guess > WIDEST_LABEL * 0.85 ? Integer.toString(WIDEST_LABEL) : null;
        labels.add(new Label(Words.fixed(x, 1), Words.fixed(y, 1), shown, text, style, squeezed));
    }

    // Host names differ at either end, so the middle goes.
    private static String shorten(String text) {
        int[] characters = text.codePoints().toArray();
        int half = LONGEST_LABEL / 2;
        return characters.length <= LONGEST_LABEL
                ? text
                : new String(characters, 0, half) + "…"
                        + new String(characters, characters.length - half + 1, half - 1);
    }

    static String at(double x, double y) {
        return Words.fixed(x, 2) + " " + Words.fixed(y, 2);
    }
}
