package dev.ringway.placement.internal;

import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Ranges;
import dev.ringway.placement.Topology;
import java.util.Arrays;

/**
 * The points of a ring, sorted, each with the index of its node. Points that share a position keep the order in which
 * they were added, and the first takes the keys. Immutable.
 *
 * <p>A table on the top bits of a position leads to within a point or two of the answer, so a lookup takes constant
 * time on average. It all costs 12 to 14 bytes a point.
 */
public final class Points implements Ranges {
    /** The most points that a ring may have. */
    public static final int MAX = 50_000_000;

    private static final int WINDOW = 6;

    // A position's halves lie apart, as a lookup nearly always needs only the upper. That ends in WINDOW sentinels.
    private final int[] uppers;
    private final int[] lowers;
    // Then the first point's node again, for positions past the last point.
    private final char[] nodes;
    // Bucket b holds the points from bucketStarts[b] up to bucketStarts[b + 1].
    private final int[] bucketStarts;
    private final int shift;

    private Points(long[] positions, char[] owners, int count) {
        int buckets = Math.max(2, Integer.highestOneBit(count));
        shift = Long.SIZE - Integer.numberOfTrailingZeros(buckets);
        bucketStarts = new int[buckets + 1];
        PointSort.sort(positions, owners, count, bucketStarts, shift);
        uppers = new int[count + WINDOW];
        lowers = new int[count];
        for (int i = 0; i < count; i++) {
            uppers[i] = (int) (positions[i] >>> 32);
            lowers[i] = (int) positions[i];
        }
        Arrays.fill(uppers, count, uppers.length, -1);
        nodes = Arrays.copyOf(owners, count + 1);
        nodes[count] = nodes[0];
    }

    @Override
    public int count() {
        return lowers.length;
    }

    /** Returns about how much memory it takes. */
    public long bytes() {
        return 4L * (uppers.length + lowers.length + bucketStarts.length) + 2L * nodes.length;
    }

    /** Returns the position of a point. */
    @Override
    public long end(int point) {
        return (upper(point) << 32) | Integer.toUnsignedLong(lowers[point]);
    }

    /** Returns the index of a point's node. */
    public int node(int point) {
        return nodes[point];
    }

    /** Returns the first point at or after {@code position}, clockwise. */
    @Override
    public int at(long position) {
        int point = pointsBelow(position);
        return point == count() ? 0 : point;
    }

    /** Returns the index of the node of the first point at or after {@code position}, clockwise. */
    public int nodeAt(long position) {
        return nodes[pointsBelow(position)];
    }

    private int pointsBelow(long position) {
        long wanted = position >>> 32;
        int bucket = (int) (position >>> shift);
        int start = bucketStarts[bucket];
        // Counting by sign bits in a fixed window takes no branch that the processor could guess wrong.
        int point = start;
        for (int i = 0; i < WINDOW; i++) {
            point += (int) ((upper(start + i) - wanted) >>> 63);
        }
        return upper(point) > wanted ? point : search(position, point, bucketStarts[bucket + 1]);
    }

    private long upper(int point) {
        return Integer.toUnsignedLong(uppers[point]);
    }

    private int search(long position, int from, int to) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (Long.compareUnsigned(end(middle), position) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Collects points in any order. Good for one {@link #build}. */
    public static final class Builder {
        private final long[] positions;
        private final char[] nodes;
        private int count;

        /** Makes room for {@code capacity} points, or throws a {@link PlacementException} past {@link #MAX}. */
        public Builder(long capacity) {
            if (capacity > MAX) {
                throw new PlacementException("the ring would have " + capacity + " points, and the limit is " + MAX
                        + "; use smaller weights or fewer points");
            }
            positions = new long[(int) capacity];
            nodes = new char[(int) capacity];
        }

        /** Adds a point for the node with that index. */
        public void add(long position, int node) {
            if (node >= Topology.MAX_NODES) {
                Topology.requireWithinLimit(node + 1);
            }
            positions[count] = position;
            nodes[count++] = (char) node;
        }

        public Points build() {
            if (count == 0) {
                throw new PlacementException("the ring would have no points");
            }
            return new Points(positions, nodes, count);
        }
    }
}
