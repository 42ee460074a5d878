package dev.ringway.placement;

import dev.ringway.hash.KeyHash;
import dev.ringway.hash.SplitMix;
import dev.ringway.placement.internal.ReplicaPicker;
import dev.ringway.placement.internal.Requirements;
import dev.ringway.placement.internal.SchemeOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Jump hashing over numbered buckets, from which any node can be removed. Its bucket stays, vacant, and a key that
 * lands there jumps again. So the list of buckets is all the history that must be stored.
 */
public final class JumpPlacement extends Placement {
    /** The name in {@link #buckets} of a bucket whose node has left. */
    public static final String VACANT = "";

    private final List<String> buckets;
    private final int[] nodeOfBucket;

    /**
     * Restores a stored placement.
     *
     * @param buckets as {@link #buckets} gave them: each node with weight once, and any vacant ones
     */
    public JumpPlacement(Topology topology, KeyHash hash, List<String> buckets) {
        super(topology, hash, SchemeOptions.describe("jump", hash));
        Requirements.noTokens("jump", topology);
        Requirements.equalWeights("jump", topology);
        Topology.requireWithinLimit(buckets.size());
        this.buckets = List.copyOf(buckets);
        nodeOfBucket = buckets.stream().mapToInt(topology::indexOf).toArray();
        int[] held = buckets.stream()
                .filter(name -> !name.equals(VACANT))
                .mapToInt(topology::indexOf)
                .sorted()
                .toArray();
        if (!Arrays.equals(held, topology.active())) {
            throw new PlacementException("jump's buckets must name each node that has weight once, and no other");
        }
    }

    /** Returns the name of each bucket's node, or {@link #VACANT}. */
    public List<String> buckets() {
        return buckets;
    }

    @Override
    public boolean dependsOnHistory() {
        return !buckets.equals(activeNames(topology()));
    }

    static List<String> activeNames(Topology topology) {
        return topology.nodes().stream().filter(Node::isActive).map(Node::name).toList();
    }

    @Override
    public int ownerIndexAt(long position) {
        int node = nodeOfBucket[JumpBack.bucket(position, nodeOfBucket.length)];
        for (long attempt = 1; node < 0; attempt++) {
            node = retry(position, attempt);
        }
        return node;
    }

    // Negative draws, because JumpBack takes the positive ones from the same seed.
    private int retry(long position, long attempt) {
        return nodeOfBucket[JumpBack.bucket(SplitMix.draw(position, -attempt), nodeOfBucket.length)];
    }

    @Override
    public boolean offerCandidates(long position, IntPredicate taker) {
        BitSet offered = new BitSet();
        int node = nodeOfBucket[JumpBack.bucket(position, nodeOfBucket.length)];
        int left = topology().activeCount();
        for (long attempt = 1; left > 0; attempt++) {
            if (node >= 0 && !offered.get(node)) {
                if (taker.test(node)) {
                    return true;
                }
                offered.set(node);
                left--;
            }
            node = retry(position, attempt);
        }
        return false;
    }

    // The picker passes over repeats by itself, which spares a set as large as the cluster.
    @Override
    protected void findReplicas(long position, int[] into) {
        ReplicaPicker picker = ReplicaPicker.acrossRacks(topology().racks(), into.length);
        int node = nodeOfBucket[JumpBack.bucket(position, nodeOfBucket.length)];
        for (long attempt = 1; node < 0 || !picker.test(node); attempt++) {
            node = retry(position, attempt);
        }
        picker.copyInRank(into);
    }

    /** Newcomers take the buckets of those that leave in the same change, then older vacancies, then new buckets. */
    @Override
    public JumpPlacement with(Topology next) {
        List<String> staying = activeNames(next);
        Set<String> stays = new HashSet<>(staying);
        List<Integer> open = new ArrayList<>();
        List<Integer> olderVacancies = new ArrayList<>();
        List<String> changed = new ArrayList<>(buckets);
        for (int bucket = 0; bucket < buckets.size(); bucket++) {
            if (!stays.contains(buckets.get(bucket))) {
                (buckets.get(bucket).equals(VACANT) ? olderVacancies : open).add(bucket);
                changed.set(bucket, VACANT);
            }
        }
        open.addAll(olderVacancies);
        Set<String> placed = new HashSet<>(buckets);
        int joined = 0;
        for (String name : staying) {
            if (placed.contains(name)) {
                continue;
            }
            if (joined < open.size()) {
                changed.set(open.get(joined++), name);
            } else {
                changed.add(name);
            }
        }
        // Dropping the last bucket moves only the keys that land there, which is harmless if their node has just left.
        int last = changed.size() - 1;
        while (changed.get(last).equals(VACANT) && !buckets.get(last).equals(VACANT)) {
            changed.remove(last--);
        }
        return new JumpPlacement(next, keyHash(), changed);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return super.equals(other) && other instanceof JumpPlacement jump && jump.buckets.equals(buckets);
    }

    @Override
    public int hashCode() {
        return 31 * super.hashCode() + buckets.hashCode();
    }
}
