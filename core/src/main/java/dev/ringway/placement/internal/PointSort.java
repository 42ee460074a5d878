package dev.ringway.placement.internal;

/** A stable sort of points by unsigned position: into buckets by their top bits, and then within each bucket. */
final class PointSort {
    private static final int SHORT_RUN = 16;

    private final long[] positions;
    private final char[] nodes;
    private final long[] unsortedPositions;
    private final char[] unsortedNodes;

    private PointSort(long[] positions, char[] nodes) {
        this.positions = positions;
        this.nodes = nodes;
        unsortedPositions = positions.clone();
        unsortedNodes = nodes.clone();
    }

    /** Sorts the first {@code count} in place, and notes where each bucket starts; bucket is position >>> shift. */
    static void sort(long[] positions, char[] nodes, int count, int[] bucketStarts, int shift) {
        PointSort sort = new PointSort(positions, nodes);
        countBuckets(positions, count, bucketStarts, shift);
        sort.scatter(count, bucketStarts, shift);
        for (int bucket = 0; bucket + 1 < bucketStarts.length; bucket++) {
            sort.mergeSort(bucketStarts[bucket], bucketStarts[bucket + 1]);
        }
    }

    private static void countBuckets(long[] positions, int count, int[] bucketEnds, int shift) {
        for (int i = 0; i < count; i++) {
            bucketEnds[(int) (positions[i] >>> shift)]++;
        }
        for (int bucket = 1; bucket < bucketEnds.length; bucket++) {
            bucketEnds[bucket] += bucketEnds[bucket - 1];
        }
    }

    // Fills each bucket from its end, which leaves its start behind.
    private void scatter(int count, int[] bucketEnds, int shift) {
        for (int i = count - 1; i >= 0; i--) {
            take(i, --bucketEnds[(int) (unsortedPositions[i] >>> shift)]);
        }
    }

    private void take(int from, int to) {
        positions[to] = unsortedPositions[from];
        nodes[to] = unsortedNodes[from];
    }

    // Tokens and weak hashes can put every point in one bucket. Positions there share their top bit, so the signed
    // comparisons give unsigned order.
    private void mergeSort(int from, int to) {
        if (to - from <= SHORT_RUN) {
            insertionSort(from, to);
            return;
        }
        int middle = (from + to) >>> 1;
        mergeSort(from, middle);
        mergeSort(middle, to);
        System.arraycopy(positions, from, unsortedPositions, from, to - from);
        System.arraycopy(nodes, from, unsortedNodes, from, to - from);
        for (int out = from, left = from, right = middle; out < to; out++) {
            boolean fromLeft = right == to || (left < middle && unsortedPositions[left] <= unsortedPositions[right]);
            take(fromLeft ? left++ : right++, out);
        }
    }

    private void insertionSort(int from, int to) {
        for (int i = from + 1; i < to; i++) {
            long position = positions[i];
            char node = nodes[i];
            int place = i;
            for (; place > from && positions[place - 1] > position; place--) {
                positions[place] = positions[place - 1];
                nodes[place] = nodes[place - 1];
            }
            positions[place] = position;
            nodes[place] = node;
        }
    }
}
