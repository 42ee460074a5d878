package dev.ringway.placement;

import dev.ringway.hash.KeyHash;
import dev.ringway.placement.internal.Cycle;
import dev.ringway.placement.internal.Requirements;
import dev.ringway.placement.internal.SchemeOptions;

/** The position modulo the number of nodes, in the order listed. */
final class Modulo extends Placement {
    private final int[] nodes;
    private final Cycle cycle;

    Modulo(Topology topology, KeyHash hash) {
        super(topology, hash, SchemeOptions.describe("modulo", hash));
        Requirements.noTokens("modulo", topology);
        Requirements.equalWeights("modulo", topology);
        int[] active = topology.active();
        nodes = active;
        cycle = new Cycle(topology, active.length, remainder -> active[remainder]);
    }

    @Override
    public int ownerIndexAt(long position) {
        return nodes[remainder(position)];
    }

    @Override
    protected void findReplicas(long position, int[] into) {
        cycle.findReplicas(remainder(position), into);
    }

    // Long.remainderUnsigned is slow on Java 17. Halving first makes the number positive.
    private int remainder(long position) {
        long remainder = ((position >>> 1) % nodes.length) * 2 + (position & 1);
        return (int) (remainder >= nodes.length ? remainder - nodes.length : remainder);
    }

    @Override
    public StandIns standIns() {
        return StandIns.NONE;
    }

    @Override
    public Placement with(Topology next) {
        return new Modulo(next, keyHash());
    }
}
