package dev.ringway.ownership;

import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Ranges;
import dev.ringway.placement.Topology;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;

/** What share of all copies each node holds under a placement, and how even that is. Immutable. */
public final class Ownership {
    private final Placement placement;
    private final int replicas;
    private final Basis basis;
    private final double[] shares;
    private final double[] ownerShares;
    private final double[] fairShares;
    private final double[] allowedShares;

    private Ownership(Tally tally, Basis basis) {
        if (tally.total == 0) {
            throw new PlacementException(tally.keys == 0 ? "there are no keys" : "every key has weight 0");
        }
        this.placement = tally.placement;
        this.replicas = tally.holders.length;
        this.basis = basis;
        shares = Arrays.stream(tally.held)
                .map(held -> held / tally.total / replicas)
                .toArray();
        ownerShares =
                Arrays.stream(tally.owned).map(owned -> owned / tally.total).toArray();
        fairShares = FairShares.byWeight(placement.inService());
        allowedShares = FairShares.allowed(placement.inService(), replicas);
    }

    /** Measures exactly where the placement has ranges, and otherwise on {@link Sample#DEFAULT}. */
    public static Ownership of(Placement placement) {
        return of(placement, placement.defaultReplicas());
    }

    public static Ownership of(Placement placement, int replicas) {
        return of(placement, replicas, Sample.DEFAULT);
    }

    /** Measures exactly where the placement has ranges, and otherwise on {@code sample}. */
    public static Ownership of(Placement placement, int replicas, Sample sample) {
        Tally tally = new Tally(placement, replicas);
        Optional<Ranges> ranges = placement.ranges();
        if (ranges.isPresent()) {
            Segments.forEach(ranges.get(), ranges.get(), (first, last) -> tally.addAt(last, Range.share(first, last)));
            return tally.result(Basis.EXACT);
        }
        sample.forEach(key -> tally.addAt(placement.keyHash().hash(key), 1));
        return tally.result(new Basis(Basis.Kind.SAMPLE, sample.keys()));
    }

    /** Measures the keys that {@code source} gives, in memory that does not grow with them. */
    public static Ownership ofKeys(Placement placement, int replicas, Consumer<KeyConsumer> source) {
        Tally tally = new Tally(placement, replicas);
        source.accept(tally);
        return tally.result();
    }

    public Placement placement() {
        return placement;
    }

    public Topology topology() {
        return placement.topology();
    }

    public int replicas() {
        return replicas;
    }

    public Basis basis() {
        return basis;
    }

    /** Returns the fraction of all copies on the node with that name; 0 if there is none. */
    public double share(String name) {
        int index = topology().indexOf(name);
        return index < 0 ? 0 : shares[index];
    }

    /** Returns the fraction of all copies on the node with that index. */
    public double share(int index) {
        return shares[index];
    }

    /** Returns the fraction of keys whose first replica is the node with that index. */
    public double ownerShare(int index) {
        return ownerShares[index];
    }

    /** Returns the node's part of the total weight. */
    public double fairShare(int index) {
        return fairShares[index];
    }

    /** Returns the share nearest to fair that racks and distinct copies allow. See {@link FairShares#allowed}. */
    public double allowedShare(int index) {
        return allowedShares[index];
    }

    /** Returns the balance relative to weight. */
    public Balance balance() {
        return Balance.of(shares, fairShares);
    }

    /** Returns the balance relative to the allowed shares: the part that a better placement could mend. */
    public Balance balanceWithinRacks() {
        return Balance.of(shares, allowedShares);
    }

    /** Measures the caller's own keys, in memory that does not grow with them. For one thread. */
    public static final class Tally implements KeyConsumer {
        private final Placement placement;
        private final int[] holders;
        private final double[] held;
        private final double[] owned;
        private double total;
        private long keys;

        public Tally(Placement placement, int replicas) {
            placement.requireReplicas(replicas);
            this.placement = placement;
            holders = new int[replicas];
            held = new double[placement.topology().size()];
            owned = new double[held.length];
        }

        @Override
        public void accept(byte[] key, int offset, int length, double weight) {
            addAt(placement.keyHash().hash(key, offset, length), weight);
        }

        /** Counts a position and returns its replicas, in an array that the next call reuses. */
        int[] addAt(long position, double weight) {
            if (!(weight >= 0) || weight == Double.POSITIVE_INFINITY) {
                throw new PlacementException("a key's weight is " + weight + "; it must be 0 or more");
            }
            placement.replicaIndexesAt(position, holders);
            for (int node : holders) {
                held[node] += weight;
            }
            owned[holders[0]] += weight;
            total += weight;
            keys++;
            return holders;
        }

        double total() {
            return total;
        }

        /** Returns the ownership of the keys so far. Throws a {@link PlacementException} if they weigh nothing. */
        public Ownership result() {
            return result(new Basis(Basis.Kind.KEYS, keys));
        }

        Ownership result(Basis basis) {
            return new Ownership(this, basis);
        }
    }

    @Override
    public String toString() {
        return placement + ": " + balance();
    }
}
