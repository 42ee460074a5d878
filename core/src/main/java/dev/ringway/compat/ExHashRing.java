package dev.ringway.compat;

import dev.ringway.compat.internal.ForeignHash;
import dev.ringway.compat.internal.Md5;
import dev.ringway.placement.Placement;
import dev.ringway.placement.internal.Points;

/** Discord's ex_hash_ring 7, for Elixir. */
final class ExHashRing implements Profile {
    @Override
    public Placement place(Draft draft) {
        int replicas = draft.options().number("replicas", 512, 1, Points.MAX);
        draft.ignoreWeights("");
        // A key goes to the first point strictly after it, so each point's range ends just before it.
        ForeignHash justBefore = Md5.LAST_HALF.then("before", ForeignHash.Spread.EVEN, position -> position - 1);
        Points points = new LabelledPoints(draft, draft.nodes().active(), (node, i) -> node.name() + i)
                .hashed(justBefore, node -> replicas);
        Unsettled shared = new Unsettled(points);
        for (int point = 0; point + 1 < points.count(); point++) {
            if (points.end(point) == points.end(point + 1)) {
                shared.add(point, point + 1);
            }
        }
        shared.warn(
                draft,
                "%s share points, as one name continues another with digits. ex_hash_ring has no fixed owner for the "
                        + shared.percent() + " of keys there; they count here for the node listed first.");
        return draft.ring(Md5.LAST_HALF, points);
    }
}
