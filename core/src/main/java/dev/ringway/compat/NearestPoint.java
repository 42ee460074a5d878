package dev.ringway.compat;

import dev.ringway.compat.internal.ForeignHash;
import dev.ringway.placement.internal.Points;
import java.util.function.IntPredicate;

/** Points of 32 bits, of which a key takes the nearest in either direction, and the earlier of two as near. */
record NearestPoint(Points points) implements Draft.Failover {
    /** Returns a clockwise ring with the same owners: a point's range ends halfway to the next. */
    Points asRing() {
        int count = points.count();
        Points.Builder ring = new Points.Builder(2L * count);
        for (int point = 0; point < count; point++) {
            ring.add(halfway(point, point + 1), node(point));
        }
        // Each run of a node's points is also cut where its keys would part if the node failed.
        for (int before = 0; before < count; before++) {
            int node = node(before + 1);
            if (node != node(before)) {
                int after = before + 2;
                while (node(after) == node) {
                    after++;
                }
                ring.add(halfway(before, after), node);
            }
        }
        return ring.build();
    }

    @Override
    public boolean offer(long position, IntPredicate taker) {
        int hash = ForeignHash.upperHalf(position);
        int after = points.at(ForeignHash.position(hash));
        int before = after - 1;
        for (int offered = 0; offered < points.count(); offered++) {
            boolean back = Integer.compareUnsigned(hash - value(before), value(after) - hash) <= 0;
            if (taker.test(node(back ? before-- : after++))) {
                return true;
            }
        }
        return false;
    }

    private long halfway(int from, int to) {
        return ForeignHash.position(value(from) + ((value(to) - value(from)) >>> 1));
    }

    private int value(int point) {
        return ForeignHash.upperHalf(points.end(Math.floorMod(point, points.count())));
    }

    private int node(int point) {
        return points.node(Math.floorMod(point, points.count()));
    }
}
