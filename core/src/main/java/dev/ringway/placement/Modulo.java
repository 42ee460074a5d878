package dev.ringway.placement;

import dev.ringway.hash.KeyHash;

/** The position modulo the number of nodes, in the order listed. */
final class Modulo extends Placement {
    private final int[] nodes;

    Modulo(Topology topology, KeyHash hash) {
        super(topology, hash, SchemeOptions.describe("modulo", hash));
        Requirements.noTokens("modulo", topology);
        Requirements.equalWeights("modulo", topology);
        nodes = topology.active();
    }

    @Override
    public int ownerIndexAt(long position) {
        // Long.remainderUnsigned is slow on Java 17. Halving first makes the number positive.
        long remainder = ((position >>> 1) % nodes.length) * 2 + (position & 1);
        return nodes[(int) (remainder >= nodes.length ? remainder - nodes.length : remainder)];
    }

    @Override
    public Placement with(Topology next) {
        return new Modulo(next, keyHash());
    }
}
