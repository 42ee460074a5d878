package dev.ringway.report.html;

import static dev.ringway.report.html.Drawing.at;

import dev.ringway.report.page.Figure;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Lines on two axes. They differ in dashes and markers as well as in colour. */
final class CurveDrawing {
    private static final int WIDTH = 480;
    private static final int HEIGHT = 320;
    private static final double LEFT = 56;
    private static final double RIGHT = WIDTH - 24.0;
    private static final double TOP = 30;
    private static final double BOTTOM = HEIGHT - 44.0;
    private static final int MOST_MARKED = 16;
    private static final List<String> MARKERS = List.of(
            "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
            "m-3.5-3.5h7v7h-7z",
            "m0-5l4.5 8h-9z",
            "m0-5l5 5l-5 5l-5-5z",
            "m0 5l4.5-8h-9z",
            "m-5 0h10m-5-5v10",
            "m-4-4l8 8m0-8l-8 8");

    private CurveDrawing() {}

    static Drawing of(Figure.Curves curves) {
        Drawing drawing = new Drawing(WIDTH, HEIGHT);
        Scale x = Scale.of(curves, curves.x(), Figure.Point::x);
        Scale y = Scale.of(curves, curves.y(), Figure.Point::y);
        StringBuilder grid = new StringBuilder();
        for (double tick : y.ticks) {
            double level = y.place(tick, BOTTOM, TOP);
            grid.append('M').append(at(LEFT, level)).append('L').append(at(RIGHT, level));
            drawing.label(LEFT - 8, level + 4, y.text(tick), "small end");
        }
        x.ticks.forEach(tick -> drawing.label(x.place(tick, LEFT, RIGHT), BOTTOM + 18, x.text(tick), "small middle"));
        drawing.shapes().add(new Drawing.Shape(grid.toString(), "grid", ""));
        drawing.label((LEFT + RIGHT) / 2, HEIGHT - 6.0, curves.x().label(), "middle");
        drawing.label(4, 14, curves.y().label(), "start");
        // The first series is solid and widest, so dashed ones on top of it never hide it.
        for (int i = 0; i < curves.series().size(); i++) {
            Figure.Series series = curves.series().get(i);
            List<String> points = series.points().stream()
                    .map(point -> at(x.place(point.x(), LEFT, RIGHT), y.place(point.y(), BOTTOM, TOP)))
                    .toList();
            drawing.shapes().addAll(line(points, points.size() <= MOST_MARKED ? points : List.of(), i, series.label()));
            drawing.legend().add(new Drawing.Key(line(List.of("0 6", "28 6"), List.of("14 6"), i, ""), series.label()));
        }
        return drawing;
    }

    private static List<Drawing.Shape> line(List<String> points, List<String> marked, int series, String tip) {
        int style = series % MARKERS.size();
        StringBuilder markers = new StringBuilder();
        marked.forEach(point -> markers.append('M').append(point).append(MARKERS.get(style)));
        return List.of(
                new Drawing.Shape(
                        points.isEmpty() ? "" : "M" + String.join("L", points), "line c" + style + " d" + style, tip),
                new Drawing.Shape(markers.toString(), "marker c" + style, tip));
    }

    private record Scale(Figure.Axis axis, double low, double high, List<Double> ticks) {
        private static final double LEAST_LOGARITHMIC = 1e-4;

        static Scale of(Figure.Curves curves, Figure.Axis axis, ToDoubleFunction<Figure.Point> coordinate) {
            DoubleSummaryStatistics range = curves.series().stream()
                    .flatMap(series -> series.points().stream())
                    .mapToDouble(coordinate)
                    .summaryStatistics();
            double least = range.getCount() == 0 ? 0 : range.getMin();
            double most = range.getCount() == 0 ? 1 : range.getMax();
            List<Double> ticks =
                    axis.logarithmic() ? powers(least, most) : steps(least, most, axis.percent() ? 0.001 : 1);
            return new Scale(axis, ticks.get(0), ticks.get(ticks.size() - 1), ticks);
        }

        private static List<Double> powers(double least, double most) {
            List<Double> ticks = new ArrayList<>();
            int power = (int) Math.floor(Math.log10(Math.max(least, LEAST_LOGARITHMIC)));
            while (ticks.size() < 2 || ticks.get(ticks.size() - 1) < most) {
                ticks.add(Math.pow(10, power++));
            }
            return ticks;
        }

        private static List<Double> steps(double least, double most, double finest) {
            double rough = Math.max(finest, (most - least) / 6);
            double unit = Math.pow(10, Math.floor(Math.log10(rough)));
            double step = unit * (rough <= unit ? 1 : rough <= 2 * unit ? 2 : rough <= 5 * unit ? 5 : 10);
            List<Double> ticks = new ArrayList<>();
            long count = (long) Math.floor(least / step + 1e-9);
            while (ticks.size() < 2 || ticks.get(ticks.size() - 1) < most - step * 0.02) {
                ticks.add(count++ * step);
            }
            return ticks;
        }

        double place(double value, double from, double to) {
            double part = axis.logarithmic()
                    ? Math.log(Math.max(value, low) / low) / Math.log(high / low)
                    : (value - low) / (high - low);
            return from + part * (to - from);
        }

        String text(double tick) {
            BigDecimal number = new BigDecimal(axis.percent() ? tick * 100 : tick, new MathContext(6));
            return number.stripTrailingZeros().toPlainString() + (axis.percent() ? "%" : "");
        }
    }
}
