package dev.ringway.ownership;

import dev.ringway.placement.Ranges;

/** Walks the circle from 0 in pieces that lie within one range of each of two placements. */
final class Segments {
    private static final long TOP = -1L;

    private Segments() {}

    interface Visitor {
        void visit(long first, long last);
    }

    static void forEach(Ranges a, Ranges b, Visitor visitor) {
        int inA = 0;
        int inB = 0;
        long first = 0;
        while (true) {
            long endA = end(a, inA);
            long endB = end(b, inB);
            long last = Long.compareUnsigned(endA, endB) < 0 ? endA : endB;
            visitor.visit(first, last);
            if (last == TOP) {
                return;
            }
            first = last + 1;
            while (end(a, inA) == last) {
                inA++;
            }
            while (end(b, inB) == last) {
                inB++;
            }
        }
    }

    private static long end(Ranges ranges, int range) {
        return range < ranges.count() ? ranges.end(range) : TOP;
    }
}
