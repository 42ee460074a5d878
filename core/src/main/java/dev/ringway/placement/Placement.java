package dev.ringway.placement;

import dev.ringway.hash.KeyHash;
import dev.ringway.placement.internal.ReplicaPicker;
import dev.ringway.placement.internal.Requirements;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The function from keys to nodes. Immutable and thread-safe, so share it. {@link Placements} makes one.
 *
 * <p>Placements with the same scheme, nodes and history agree on every JVM and in every release. No argument may be
 * null. Keys are any bytes, even none, and are neither kept nor changed; {@link KeyHash} says which bytes a string, a
 * buffer or a number stands for.
 */
public abstract class Placement {
    private final Topology topology;
    private final KeyHash keyHash;
    private final Scheme scheme;

    protected Placement(Topology topology, KeyHash keyHash, Scheme scheme) {
        this.topology = topology;
        this.keyHash = keyHash;
        this.scheme = scheme;
    }

    /** Returns the node that owns {@code key}. Allocates nothing if the key is ASCII. */
    public final Node owner(String key) {
        return ownerAt(keyHash.hash(key));
    }

    /** Returns the node that owns {@code key}. Allocates nothing. */
    public final Node owner(byte[] key) {
        return ownerAt(keyHash.hash(key));
    }

    public final Node owner(ByteBuffer key) {
        return ownerAt(keyHash.hash(key));
    }

    /** Returns the owner of the number's decimal text. */
    public final Node owner(long key) {
        return ownerAt(keyHash.hash(key));
    }

    /** Returns the owner of the keys that hash to {@code position}. */
    public final Node ownerAt(long position) {
        return topology.node(ownerIndexAt(position));
    }

    /** Returns the owner of each key, in the keys' order. */
    public final List<Node> owners(List<String> keys) {
        long[] positions = keys.stream().mapToLong(keyHash::hash).toArray();
        int[] indexes = new int[positions.length];
        ownerIndexesAt(positions, indexes, positions.length);
        return nodesAt(indexes);
    }

    /**
     * Returns {@code count} distinct nodes for {@code key}, owner first, on distinct racks as far as there are racks.
     *
     * @throws PlacementException unless the count is from 1 to {@link #maxReplicas}
     */
    public final List<Node> replicas(String key, int count) {
        return replicasAt(keyHash.hash(key), count);
    }

    public final List<Node> replicas(byte[] key, int count) {
        return replicasAt(keyHash.hash(key), count);
    }

    public final List<Node> replicas(ByteBuffer key, int count) {
        return replicasAt(keyHash.hash(key), count);
    }

    public final List<Node> replicas(long key, int count) {
        return replicasAt(keyHash.hash(key), count);
    }

    /** Returns the replicas of the keys that hash to {@code position}. */
    public final List<Node> replicasAt(long position, int count) {
        requireReplicas(count);
        return findReplicas(position, count);
    }

    /** Does the work of {@link #replicasAt} for a valid count. */
    protected List<Node> findReplicas(long position, int count) {
        int[] indexes = new int[count];
        replicaIndexesAt(position, indexes);
        return nodesAt(indexes);
    }

    /**
     * Returns the placement that follows this one when the nodes become {@code next}, with the same scheme. Jump and
     * the slot table remember their past, so this is the only way to change them that moves little.
     */
    public abstract Placement with(Topology next);

    public final Topology topology() {
        return topology;
    }

    /** Returns the same nodes, with weight 0 for any that the scheme marks as down. Fair shares follow these. */
    public Topology inService() {
        return topology;
    }

    public final KeyHash keyHash() {
        return keyHash;
    }

    /** Returns the algorithm and its options, defaults included. */
    public final Scheme scheme() {
        return scheme;
    }

    /** Returns whether its scheme and nodes alone would give another placement, so that it must be stored in a map. */
    public boolean dependsOnHistory() {
        return false;
    }

    /** Returns the most replicas that a key can have. */
    public int maxReplicas() {
        return topology.activeCount();
    }

    /** Returns how many replicas the placement was made for: 1, unless its scheme says more. */
    public int defaultReplicas() {
        return 1;
    }

    /** Throws a {@link PlacementException} unless a key can have {@code count} replicas. */
    public final void requireReplicas(int count) {
        if (count < 1) {
            throw new PlacementException("a key needs at least 1 replica, not " + count);
        }
        if (count > maxReplicas()) {
            Requirements.enoughNodes(topology, count);
            throw new PlacementException(
                    scheme.name() + " gives at most " + maxReplicas() + " here, not " + count + " replicas");
        }
    }

    /** Returns the cuts of the circle that decide ownership, if there are such cuts and keys cover them evenly. */
    public Optional<Ranges> ranges() {
        return Optional.empty();
    }

    /** Returns how its clients do without a node that is down. */
    public StandIns standIns() {
        return StandIns.CANDIDATES;
    }

    /** Returns about how many bytes its lookup tables take, without the nodes themselves. */
    public long tableBytes() {
        return ranges().map(ranges -> 2L * ranges.count() * defaultReplicas()).orElse(4L * topology.size());
    }

    /** Returns, in sentences, what an operator should know before relying on this placement. */
    public List<String> warnings() {
        return List.of();
    }

    // The rest works with indexes into the topology, for callers that keep arrays by node.

    /** Returns the index of the owner of {@code position}. */
    public abstract int ownerIndexAt(long position);

    /** Looks up the first {@code count} positions in one batch, which lets their memory reads overlap. */
    public void ownerIndexesAt(long[] positions, int[] into, int count) {
        Objects.checkFromIndexSize(0, count, Math.min(positions.length, into.length));
        for (int i = 0; i < count; i++) {
            into[i] = ownerIndexAt(positions[i]);
        }
    }

    /** Fills {@code into} with the indexes of that many replicas of {@code position}, owner first. */
    public final void replicaIndexesAt(long position, int[] into) {
        if (into.length == 1) {
            into[0] = ownerIndexAt(position);
        } else {
            requireReplicas(into.length);
            findReplicas(position, into);
        }
    }

    /**
     * Offers the indexes of nodes to {@code taker}, the owner and then each stand-in in order, until it returns true.
     * A node may be offered again. This version goes on from the owner in the topology's order.
     *
     * @return false if every node that can hold keys was offered in vain
     */
    public boolean offerCandidates(long position, IntPredicate taker) {
        int owner = ownerIndexAt(position);
        for (int step = 0; step < topology.size(); step++) {
            int index = (owner + step) % topology.size();
            if (topology.node(index).isActive() && taker.test(index)) {
                return true;
            }
        }
        return false;
    }

    /** Does the work of {@link #replicaIndexesAt} for a valid count above 1. */
    protected void findReplicas(long position, int[] into) {
        ReplicaPicker picker = ReplicaPicker.acrossRacks(topology.racks(), into.length);
        offerCandidates(position, picker);
        picker.copyInRank(into);
    }

    private List<Node> nodesAt(int[] indexes) {
        Node[] nodes = new Node[indexes.length];
        for (int i = 0; i < nodes.length; i++) {
            nodes[i] = topology.node(indexes[i]);
        }
        return List.of(nodes);
    }

    /**
     * Placements are equal if they have the same scheme, hash, topology and history, and so place every key alike. A
     * subclass that keeps a history must compare that too.
     */
    @Override
    @SuppressWarnings("EqualsGetClass") // Each algorithm is a class.
    public boolean equals(@Nullable Object other) {
        return other == this
                || (other instanceof Placement placement
                        && placement.getClass() == getClass()
                        && placement.scheme.equals(scheme)
                        && placement.keyHash.equals(keyHash)
                        && placement.topology.equals(topology));
    }

    @Override
    public int hashCode() {
        return 31 * scheme.hashCode() + topology.hashCode();
    }

    @Override
    public String toString() {
        return scheme + " on " + topology.size() + (topology.size() == 1 ? " node" : " nodes");
    }
}
