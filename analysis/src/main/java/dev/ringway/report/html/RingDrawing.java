package dev.ringway.report.html;

import dev.ringway.report.page.Figure;
import java.util.List;

/** The ring: a band of owners, with the moving arcs outside it. */
final class RingDrawing {
    private static final int WIDTH = 480;
    private static final int HEIGHT = 400;
    private static final double BAND = 146;
    private static final double MOVES = 182;
    private static final double HAIR = 1.0 / 3000;

    private RingDrawing() {}

    static Drawing of(Figure.Ring ring) {
        Drawing drawing = new Drawing(WIDTH, HEIGHT);
        for (int colour = 0; colour < ring.legend().size(); colour++) {
            int wanted = colour;
            String style = colour < ring.coloured() ? "c" + colour : "rest";
            String name = ring.legend().get(colour);
            List<Figure.Arc> arcs =
                    ring.owners().stream().filter(arc -> arc.colour() == wanted).toList();
            drawing.shapes().add(new Drawing.Shape(path(arcs, BAND), "band " + style, name));
            drawing.legend().add(key("swatch " + style, name));
        }
        if (!ring.moves().isEmpty()) {
            drawing.shapes().add(new Drawing.Shape(path(ring.moves(), MOVES), "moves", "moves"));
            drawing.legend().add(key("swatch ink", "moves"));
        }
        drawing.label(WIDTH / 2.0, HEIGHT / 2.0 + 6, ring.centre(), "big middle");
        drawing.label(WIDTH / 2.0, HEIGHT / 2.0 + 32, ring.underCentre(), "middle");
        return drawing;
    }

    private static Drawing.Key key(String style, String text) {
        return new Drawing.Key(List.of(new Drawing.Shape("M14 0h12v12h-12z", style, "")), text);
    }

    private static String path(List<Figure.Arc> arcs, double radius) {
        StringBuilder path = new StringBuilder();
        String bend = "A" + (int) radius + " " + (int) radius + " 0 0 1 ";
        for (Figure.Arc arc : arcs) {
            double to = Math.max(arc.to(), arc.from() + HAIR);
            path.append('M').append(on(arc.from(), radius));
            // In thirds at most, as SVG cannot draw a whole circle as one arc.
            for (double turn = arc.from(); turn < to; ) {
                turn = Math.min(to, turn + 1 / 3.0);
                path.append(bend).append(on(turn, radius));
            }
        }
        return path.toString();
    }

    private static String on(double turn, double radius) {
        double angle = 2 * Math.PI * turn;
        return Drawing.at(WIDTH / 2.0 + radius * Math.sin(angle), HEIGHT / 2.0 - radius * Math.cos(angle));
    }
}
