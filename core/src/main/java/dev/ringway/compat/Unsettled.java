package dev.ringway.compat;

import dev.ringway.placement.internal.Points;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.BitSet;

/** The points of a ring at which the real system has no fixed answer. */
final class Unsettled {
    private final Points points;
    private final BitSet nodes = new BitSet();
    private double share;

    Unsettled(Points points) {
        this.points = points;
    }

    /** Counts the keys of {@code point}, and involves its node and that of {@code other}. */
    void add(int point, int other) {
        long length = points.end(point) - points.end((point == 0 ? points.count() : point) - 1);
        share += (length >>> 1) * 0x1p-63;
        nodes.set(points.node(point));
        nodes.set(points.node(other));
    }

    String percent() {
        return BigDecimal.valueOf(100 * share).round(new MathContext(2)).toPlainString() + "%";
    }

    /** Warns if there are such points. The names of the nodes involved stand for {@code %s}. */
    void warn(Draft draft, String warning) {
        draft.warnOf(nodes.stream().mapToObj(draft.nodes()::node).toList(), warning);
    }
}
