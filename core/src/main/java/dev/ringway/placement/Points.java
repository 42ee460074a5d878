package dev.ringway.placement;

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

    private static final int WINDOW = 4;
    private static final int SHORT_RUN = 16;

    // With the top bit flipped, so that signed comparison gives unsigned order; then WINDOW sentinels.
    private final long[] flipped;
    private final char[] nodes;
    // Bucket b holds the points from bucketStarts[b] up to bucketStarts[b + 1].
    private final int[] bucketStarts;
    private final int shift;

    private Points(long[] positions, char[] owners, int count) {
        int buckets = Math.max(2, Integer.highestOneBit(count));
        shift = Long.SIZE - Integer.numberOfTrailingZeros(buckets);
        flipped = new long[count + WINDOW];
        nodes = new char[count];
        bucketStarts = new int[buckets + 1];
        for (int i = 0; i < count; i++) {
            bucketStarts[(int) (positions[i] >>> shift)]++;
        }
        for (int bucket = 1; bucket <= buckets; bucket++) {
            bucketStarts[bucket] += bucketStarts[bucket - 1];
        }
        for (int i = count - 1; i >= 0; i--) {
            int place = --bucketStarts[(int) (positions[i] >>> shift)];
            flipped[place] = positions[i] ^ Long.MIN_VALUE;
            nodes[place] = owners[i];
        }
        for (int bucket = 0; bucket < buckets; bucket++) {
            sort(bucketStarts[bucket], bucketStarts[bucket + 1], positions, owners);
        }
        Arrays.fill(flipped, count, flipped.length, Long.MAX_VALUE);
    }

    // A stable merge sort: tokens and weak hashes can put every point in one bucket.
    private void sort(int from, int to, long[] sparePositions, char[] spareNodes) {
        if (to - from <= SHORT_RUN) {
            insertionSort(from, to);
            return;
        }
        int middle = (from + to) >>> 1;
        sort(from, middle, sparePositions, spareNodes);
        sort(middle, to, sparePositions, spareNodes);
        System.arraycopy(flipped, from, sparePositions, from, to - from);
        System.arraycopy(nodes, from, spareNodes, from, to - from);
        for (int out = from, left = from, right = middle; out < to; out++) {
            boolean fromLeft = right == to || (left < middle && sparePositions[left] <= sparePositions[right]);
            int next = fromLeft ? left++ : right++;
            flipped[out] = sparePositions[next];
            nodes[out] = spareNodes[next];
        }
    }

    private void insertionSort(int from, int to) {
        for (int i = from + 1; i < to; i++) {
            long position = flipped[i];
            char node = nodes[i];
            int place = i;
            for (; place > from && flipped[place - 1] > position; place--) {
                flipped[place] = flipped[place - 1];
                nodes[place] = nodes[place - 1];
            }
            flipped[place] = position;
            nodes[place] = node;
        }
    }

    @Override
    public int count() {
        return nodes.length;
    }

    /** Returns the position of a point. */
    @Override
    public long end(int point) {
        return flipped[point] ^ Long.MIN_VALUE;
    }

    /** Returns the index of a point's node. */
    public int node(int point) {
        return nodes[point];
    }

    /** Returns the first point at or after {@code position}, clockwise. */
    @Override
    public int at(long position) {
        long wanted = position ^ Long.MIN_VALUE;
        int bucket = (int) (position >>> shift);
        int point = bucketStarts[bucket];
        // Counting in a fixed window takes no branch that the processor could guess wrong.
        int passed = below(flipped[point], wanted)
                + below(flipped[point + 1], wanted)
                + below(flipped[point + 2], wanted)
                + below(flipped[point + 3], wanted);
        point += passed;
        if (passed == WINDOW) {
            point = search(wanted, point, bucketStarts[bucket + 1]);
        }
        return point == nodes.length ? 0 : point;
    }

    private static int below(long a, long b) {
        return a < b ? 1 : 0;
    }

    private int search(long wanted, int from, int to) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (flipped[middle] < wanted) {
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
