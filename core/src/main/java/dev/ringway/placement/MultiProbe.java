package dev.ringway.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.hash.KeyHash;
import dev.ringway.hash.SplitMix;
import dev.ringway.placement.internal.Points;
import dev.ringway.placement.internal.Requirements;
import dev.ringway.placement.internal.SchemeOptions;
import java.util.function.IntPredicate;

/** One point a node and several positions a key: the node that follows any of them most closely owns it. */
final class MultiProbe extends Placement {
    static final int MAX_PROBES = 1000;

    private final Points points;
    private final int probes;

    MultiProbe(Topology topology, KeyHash hash, int probes) {
        super(topology, hash, SchemeOptions.describe("multi-probe", hash).with("probes", probes));
        Requirements.noTokens("multi-probe", topology);
        Requirements.equalWeights("multi-probe", topology);
        if (probes < 1 || probes > MAX_PROBES) {
            throw new PlacementException("multi-probe takes 1 to " + MAX_PROBES + " probes, not " + probes);
        }
        Points.Builder builder = new Points.Builder(topology.activeCount());
        for (int index : topology.activeByName()) {
            builder.add(hash.withoutHashTags().hash(topology.node(index).name().getBytes(UTF_8)), index);
        }
        this.points = builder.build();
        this.probes = probes;
    }

    @Override
    public int ownerIndexAt(long position) {
        int nearest = 0;
        long least = 0;
        for (int probe = 0; probe < probes; probe++) {
            long from = SplitMix.draw(position, probe + 1L);
            int point = points.at(from);
            long distance = distance(from, point);
            if (probe == 0 || distance < least) {
                least = distance;
                nearest = point;
            }
        }
        return points.node(nearest);
    }

    // Merges the clockwise walks from all probes, nearest first.
    @Override
    public boolean offerCandidates(long position, IntPredicate taker) {
        int[] next = new int[probes];
        int[] walked = new int[probes];
        long[] distances = new long[probes];
        for (int probe = 0; probe < probes; probe++) {
            long from = SplitMix.draw(position, probe + 1L);
            next[probe] = points.at(from);
            distances[probe] = distance(from, next[probe]);
        }
        while (true) {
            int nearest = 0;
            for (int probe = 1; probe < probes; probe++) {
                nearest = distances[probe] < distances[nearest] ? probe : nearest;
            }
            if (taker.test(points.node(next[nearest]))) {
                return true;
            }
            if (++walked[nearest] == points.count()) {
                return false;
            }
            next[nearest] = (next[nearest] + 1) % points.count();
            distances[nearest] = distance(SplitMix.draw(position, nearest + 1L), next[nearest]);
        }
    }

    // Offset so that signed comparison gives unsigned order.
    private long distance(long from, int point) {
        return points.end(point) - from + Long.MIN_VALUE;
    }

    @Override
    public long tableBytes() {
        return points.bytes();
    }

    @Override
    public Placement with(Topology next) {
        return new MultiProbe(next, keyHash(), probes);
    }
}
