package dev.ringway.compat;

import dev.ringway.compat.internal.Crc;
import dev.ringway.compat.internal.ForeignHash;
import dev.ringway.compat.internal.MemcachedHashes;
import dev.ringway.placement.Placement;
import java.util.Arrays;
import java.util.Map;

/** libmemcached 1.1, with its behaviours set before the servers are added. */
final class Libmemcached implements Profile {
    private static final int UNWEIGHTED_POINTS = 100;

    @Override
    public Placement place(Draft draft) {
        String distribution = draft.options().choice("distribution", "modula", "ketama", "ketama_weighted");
        boolean weighted = distribution.equals("ketama_weighted");
        Map<String, ForeignHash> hashes = MemcachedHashes.byName();
        hashes.put("crc", Crc.FIFTEEN_BITS);
        ForeignHash hash = draft.options().choice("hash", weighted ? "md5" : "one_at_a_time", hashes);
        int[] order = draft.nodes().active();
        if (distribution.equals("modula")) {
            draft.ignoreWeights(" with modula");
            return new Formula(draft.finish(hash), new Modula(order, node -> 1));
        }
        draft.placeByAddress();
        LabelledPoints points = new LabelledPoints(
                draft, order, (node, i) -> Address.of(node.address()).without(Address.MEMCACHED_PORT) + "-" + i);
        // One weight above 1 switches the whole ring, though not the keys' hash.
        weighted |= Arrays.stream(order).anyMatch(node -> draft.wholeWeight(node, Integer.MAX_VALUE) > 1);
        return draft.ring(hash, weighted ? points.weightedKetama() : points.hashed(hash, node -> UNWEIGHTED_POINTS));
    }
}
