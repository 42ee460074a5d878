package dev.ringway.report.page;

import java.util.List;

/** What a picture shows, with no geometry. */
public sealed interface Figure {
    /** The number of colours that everyone can tell apart. */
    int COLOURS = 7;

    /**
     * The circle.
     *
     * @param owners the bands, by owner
     * @param moves the arcs that move, drawn outside it
     * @param legend the name for each colour
     * @param coloured how many of those are colours; the next stands for all the rest, in grey
     */
    record Ring(List<Arc> owners, List<Arc> moves, List<String> legend, int coloured, String centre, String underCentre)
            implements Figure {}

    /** A stretch of the circle, in turns clockwise from the top. */
    record Arc(double from, double to, int colour) {}

    /** Streams from the names on the left to those on the right, largest first. */
    record Flows(List<Flow> flows) implements Figure {}

    /** One stream. */
    record Flow(String from, String to, double share) {}

    /** Lines on two axes. */
    record Curves(Axis x, Axis y, List<Series> series) implements Figure {}

    /** An axis, whose numbers may be fractions to show as percentages. */
    record Axis(String label, boolean logarithmic, boolean percent) {}

    /** One line. */
    record Series(String label, List<Point> points) {}

    /** One point of a line. */
    record Point(double x, double y) {}
}
