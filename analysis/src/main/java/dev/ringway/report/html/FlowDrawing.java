package dev.ringway.report.html;

import static dev.ringway.report.html.Drawing.at;
import static dev.ringway.report.page.Words.percent;

import dev.ringway.report.page.Figure;
import dev.ringway.report.page.Words;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Streams between two columns of nodes. Each column names its largest, and gathers the rest. */
final class FlowDrawing {
    private static final int WIDTH = 480;
    private static final int HEIGHT = 400;
    private static final int MOST_ROWS = 9;
    private static final double GAP = 28;
    private static final double LEFT = 150;
    private static final double RIGHT = WIDTH - LEFT;
    private static final double POST = 6;

    private FlowDrawing() {}

    static Drawing of(Figure.Flows figure) {
        Side from = new Side(figure.flows(), Figure.Flow::from);
        Side to = new Side(figure.flows(), Figure.Flow::to);
        double[][] shares = new double[from.labels.length][to.labels.length];
        figure.flows().forEach(flow -> shares[from.row(flow.from())][to.row(flow.to())] += flow.share());
        double total = Arrays.stream(from.totals).sum();
        double scale = Math.min(240, HEIGHT - GAP * Math.max(from.labels.length, to.labels.length)) / total;

        Drawing drawing = new Drawing(WIDTH, HEIGHT);
        double[] leftTops = from.draw(drawing, scale, LEFT - POST, LEFT - POST - 6, "end");
        double[] rightTops = to.draw(drawing, scale, RIGHT, RIGHT + POST + 6, "start");
        for (int left = 0; left < leftTops.length; left++) {
            for (int right = 0; right < rightTops.length; right++) {
                double width = shares[left][right] * scale;
                if (width > 0) {
                    String tip = from.labels[left] + " to " + to.labels[right] + ": " + percent(shares[left][right]);
                    drawing.shapes()
                            .add(new Drawing.Shape(stream(leftTops[left], rightTops[right], width), "stream", tip));
                    leftTops[left] += width;
                    rightTops[right] += width;
                }
            }
        }
        return drawing;
    }

    private static String stream(double leftTop, double rightTop, double width) {
        double middle = WIDTH / 2.0;
        double drawn = Math.max(width, 0.5);
        return "M" + at(LEFT, leftTop) + "C" + at(middle, leftTop) + " " + at(middle, rightTop) + " "
                + at(RIGHT, rightTop)
                + "L" + at(RIGHT, rightTop + drawn) + "C" + at(middle, rightTop + drawn) + " "
                + at(middle, leftTop + drawn) + " " + at(LEFT, leftTop + drawn) + "z";
    }

    private static final class Side {
        private final Map<String, Integer> rows = new HashMap<>();
        private final String[] labels;
        private final double[] totals;

        Side(List<Figure.Flow> flows, Function<Figure.Flow, String> end) {
            Map<String, Double> sums = new HashMap<>();
            flows.forEach(flow -> sums.merge(end.apply(flow), flow.share(), Double::sum));
            List<Map.Entry<String, Double>> ranked = sums.entrySet().stream()
                    .sorted(Map.Entry.<String, Double>comparingByValue(Comparator.reverseOrder())
                            .thenComparing(Map.Entry.comparingByKey()))
                    .toList();
            labels = new String[Math.min(MOST_ROWS, ranked.size())];
            totals = new double[labels.length];
            for (int rank = 0; rank < ranked.size(); rank++) {
                int row = Math.min(rank, labels.length - 1);
                rows.put(ranked.get(rank).getKey(), row);
                totals[row] += ranked.get(rank).getValue();
                labels[row] = rank == row ? ranked.get(rank).getKey() : Words.count(rank - row + 1L, "other");
            }
        }

        int row(String name) {
            return rows.getOrDefault(name, 0);
        }

        /** Draws the posts and their labels, and returns the top of each. */
        double[] draw(Drawing drawing, double scale, double postX, double labelX, String anchor) {
            double[] tops = new double[labels.length];
            double y = (HEIGHT - Arrays.stream(totals).sum() * scale - GAP * (labels.length - 1)) / 2;
            for (int row = 0; row < labels.length; row++) {
                double height = Math.max(1, totals[row] * scale);
                tops[row] = y;
                String post = "M" + at(postX, y) + "h" + POST + "V" + Words.fixed(y + height, 2) + "h-" + POST + "z";
                drawing.shapes().add(new Drawing.Shape(post, "swatch ink", labels[row]));
                drawing.label(labelX, y + height / 2 - 2, labels[row], "name " + anchor);
                drawing.label(labelX, y + height / 2 + 11, percent(totals[row]), "small " + anchor);
                y += totals[row] * scale + GAP;
            }
            return tops;
        }
    }
}
