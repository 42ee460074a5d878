package dev.ringway.router;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Registration;
import dev.ringway.membership.Follower;
import dev.ringway.membership.MapListener;
import dev.ringway.membership.home.Home;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The serving side of a node that keeps state for its keys. Thread-safe.
 *
 * <p>A key's old owner ends its requests and releases it before the new owner is told of it. So no two workers serve a
 * key at once, with one exception: a worker that is paused or cut off for longer than its lease in ZooKeeper or etcd is
 * passed over. It admits nothing more, but a request that it had already admitted may still be running, and only the
 * {@linkplain Verdict.Serve#epoch fencing token} stops that one's writes. A dead worker releases nothing, and its keys
 * stay its own until the map is changed.
 */
public final class Worker implements AutoCloseable {
    private final String name;
    private final Listener listener;
    private final Permits permits = new Permits();
    private final Custody custody = new Custody();
    private final Follower follower;
    private volatile Gate gate;

    /** Loads and saves a worker's state. Calls come one at a time, and one that throws is repeated. */
    public interface Listener {
        /** Takes keys on, the first ones too. Requests for them are admitted once this returns. */
        void gained(Keys keys, long epoch);

        /**
         * Gives keys up. Their requests have ended, and the next owner starts once this returns.
         *
         * @param epoch the fencing token for saving their state; after a lapse it may be too low, as it should be
         */
        void lost(Keys keys, long epoch);
    }

    /** Routes by the newest map, and admits the keys that are in both holdings. */
    private record Gate(ClusterMap map, Holding loaded, Holding allowed) {}

    @SuppressWarnings("NullAway.Init") // The follower hands over the first map before it returns.
    private Worker(Home home, String name, Listener listener) {
        this.name = name;
        this.listener = listener;
        follower = Follower.start(home, Registration.participant(name), custody);
    }

    /**
     * Registers as the node of that name, and returns once the listener has gained its keys. Start a new worker before
     * adding it to the map. The caller closes the home after the worker.
     *
     * @throws RuntimeException a {@code HomeException} or an {@code InputException}, if there is no good map, or another
     *     running process has the name
     */
    public static Worker start(Home home, String name, Listener listener) {
        return new Worker(home, name, listener);
    }

    /**
     * Says what to do with a request. The verdict must be closed, or the key can never be handed over.
     *
     * @param callerEpoch the epoch that the caller routed by, or 0 if it has none
     */
    public Verdict admit(String key, long callerEpoch) {
        return admit(map -> Located.of(map, key), callerEpoch);
    }

    public Verdict admit(byte[] key, long callerEpoch) {
        return admit(map -> Located.of(map, key), callerEpoch);
    }

    private Verdict admit(Function<ClusterMap, Located> locate, long callerEpoch) {
        while (true) {
            Gate seen = gate;
            Located key = locate.apply(seen.map);
            Verdict routed = key.verdict(name, callerEpoch);
            if (!(routed instanceof Verdict.Serve)) {
                return routed;
            }
            if (!follower.isRegistered()) {
                return new Verdict.Wait(Verdict.Reason.NOT_REGISTERED, routed.epoch());
            }
            long position = key.position();
            if (!seen.loaded.contains(position) || !seen.allowed.contains(position)) {
                return new Verdict.Wait(Verdict.Reason.HANDING_OVER, routed.epoch());
            }
            // Whoever narrows the gate then looks for permits, so one of the two sees the other.
            long token = permits.open(position, routed.epoch());
            if (isStill(seen)) {
                return new Verdict.Serve(token, () -> permits.close(position));
            }
            permits.close(position);
        }
    }

    @SuppressWarnings("ReferenceEquality") // A gate that was replaced is another, whatever it holds.
    private boolean isStill(Gate seen) {
        return gate == seen;
    }

    public ClusterMap map() {
        return gate.map;
    }

    /** Waits for open requests, releases all keys and withdraws. The map stays as it is. */
    @Override
    public void close() {
        try {
            custody.end();
        } finally {
            follower.close();
        }
    }

    /** Moves the listener from one holding to the next. */
    private final class Custody implements MapListener {
        private @Nullable Holding loaded;
        private @Nullable Holding unfinished;
        private boolean released;
        private boolean registered;
        private boolean ended;

        // The epoch is the fencing token, which an earlier worker of this name must not share.
        @Override
        public boolean needsOwnEpoch(ClusterMap map) {
            return Holding.of(map, name).isInMap();
        }

        @Override
        public synchronized void registered() {
            registered = true;
        }

        @Override
        public synchronized void accept(ClusterMap map, Runnable held) {
            Holding due = Holding.of(map, name);
            if (loaded != null
                    && !loaded.map()
                            .placement()
                            .keyHash()
                            .equals(map.placement().keyHash())) {
                moveTo(loaded.none()); // Positions of two hashes cannot be compared.
            }
            moveTo(registered && !ended ? due : due.none());
            held.run();
        }

        @Override
        public synchronized void lapsed() {
            registered = false;
            moveTo(gate.allowed.none());
        }

        synchronized void end() {
            ended = true;
            moveTo(gate.allowed.none());
        }

        // A move that the listener broke off is finished first, so that each loss and gain is told in full.
        private void moveTo(Holding next) {
            if (unfinished != null) {
                finish(unfinished);
            }
            unfinished = next;
            released = false;
            finish(next);
        }

        private void finish(Holding next) {
            Holding before = loaded == null ? next.none() : loaded;
            gate = new Gate(next.map(), before, next);
            if (!released) {
                permits.awaitNone(position -> !next.contains(position));
                Keys lost = new Keys(before, next);
                if (!lost.isSurelyEmpty()) {
                    // The new epoch could be as high as the next owner's if steps were skipped. The old one never is.
                    listener.lost(lost, before.map().epoch());
                }
                released = true;
            }
            Keys gained = new Keys(next, before);
            if (!gained.isSurelyEmpty()) {
                listener.gained(gained, next.map().epoch());
            }
            loaded = next;
            unfinished = null;
            gate = new Gate(next.map(), next, next);
        }
    }
}
