package dev.ringway.route;

import dev.ringway.ownership.FairShares;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Topology;
import java.util.HashMap;
import java.util.Map;

/**
 * Consistent hashing with bounded loads (Mirrokni, Thorup and Zadimoghaddam, 2016). A request goes to its key's owner
 * unless that is full, and then to the first stand-in with room.
 *
 * <p>No {@code acquire} takes a node above ⌈(1 + ε) × its share by weight × the open leases, this one included⌉.
 * Leases are never moved, so a node can exceed that later as others close. Thread-safe, by one short lock.
 */
public final class BoundedLoadRouter {
    private final double epsilon;
    private final Object lock = new Object();

    // Guarded by the lock. A node that leaves keeps its counter until its leases close, in case it returns.
    private final Map<String, Load> loadsByName = new HashMap<>();
    private volatile View view;
    private long open;

    /**
     * Starts with no load.
     *
     * @param epsilon how far above its share a node may go: 0.25 allows 125%. Lower is more even, but sends more
     *     requests away from their owner
     */
    public BoundedLoadRouter(Placement placement, double epsilon) {
        if (!(epsilon >= 0) || Double.isInfinite(epsilon)) {
            throw new PlacementException("epsilon is " + epsilon + "; it must be 0 or more");
        }
        this.epsilon = epsilon;
        this.view = viewOf(placement);
    }

    /** Counts a request against a node until the lease is closed. */
    public Lease acquire(String key) {
        View seen = view;
        return acquire(seen, seen.placement.keyHash().hash(key));
    }

    public Lease acquire(byte[] key) {
        View seen = view;
        return acquire(seen, seen.placement.keyHash().hash(key));
    }

    private Lease acquire(View hashedBy, long position) {
        int owner = hashedBy.placement.ownerIndexAt(position);
        synchronized (lock) {
            View now = view;
            int[] chosen = {now == hashedBy ? owner : now.placement.ownerIndexAt(position)};
            if (!hasRoom(now, chosen[0])
                    && !now.placement.offerCandidates(position, node -> {
                        chosen[0] = node;
                        return hasRoom(now, node);
                    })) {
                // Only where another system's rounding leaves a node with weight but no keys.
                chosen[0] = now.placement.ownerIndexAt(position);
            }
            Load load = now.loads[chosen[0]];
            load.leases++;
            open++;
            return new Lease(now.placement.topology().node(chosen[0]), load);
        }
    }

    // The bounds add up to more than the open leases, so some node always has room. The last factor
    // keeps a bound of exactly 11 from rounding to 11.000000000000002 and so allowing 12.
    private boolean hasRoom(View now, int node) {
        return now.loads[node].leases < now.boundPerLease[node] * (double) (open + 1) * (1 - 1e-12);
    }

    /** Follows a change of nodes. Open leases still count against the nodes that remain. */
    public void update(Placement placement) {
        synchronized (lock) {
            if (!placement.keyHash().equals(view.placement.keyHash())) {
                throw new PlacementException("a router cannot change its hash; start a new one");
            }
            loadsByName.values().removeIf(load -> load.leases == 0);
            view = viewOf(placement);
        }
    }

    /** Returns how many leases are open on the node with that name. */
    public long load(String name) {
        synchronized (lock) {
            Load load = loadsByName.get(name);
            return load == null ? 0 : load.leases;
        }
    }

    private View viewOf(Placement placement) {
        View next = new View(placement);
        Topology nodes = placement.inService();
        double[] shares = FairShares.byWeight(nodes);
        for (int i = 0; i < next.loads.length; i++) {
            next.loads[i] = loadsByName.computeIfAbsent(nodes.node(i).name(), name -> new Load());
            next.boundPerLease[i] = (1 + epsilon) * shares[i];
        }
        return next;
    }

    /** One request on one node. Close it when the request ends; closing it again does nothing. */
    public final class Lease implements AutoCloseable {
        private final Node node;
        private final Load load;
        private boolean closed;

        private Lease(Node node, Load load) {
            this.node = node;
            this.load = load;
        }

        public Node node() {
            return node;
        }

        @Override
        public void close() {
            synchronized (lock) {
                if (!closed) {
                    closed = true;
                    load.leases--;
                    open--;
                }
            }
        }
    }

    private static final class Load {
        long leases;
    }

    private static final class View {
        final Placement placement;
        final Load[] loads;
        final double[] boundPerLease;

        View(Placement placement) {
            this.placement = placement;
            loads = new Load[placement.topology().size()];
            boundPerLease = new double[loads.length];
        }
    }
}
