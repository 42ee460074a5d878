package dev.ringway.membership;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.ClusterState;
import dev.ringway.cluster.Registration;
import dev.ringway.cluster.Roster.Member;
import dev.ringway.cluster.Seating;
import dev.ringway.cluster.StoreChange;
import dev.ringway.cluster.StoreEdits;
import dev.ringway.cluster.Throttle;
import dev.ringway.formats.map.MapFile;
import dev.ringway.membership.ChangeRefusedException.Reason;
import dev.ringway.plan.SlotTable;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * Changes the map of a store. An operator only sets the goal, and the nodes {@link #step} towards it, so no change
 * depends on whoever began it. Thread-safe; calls end as those of {@link Cluster} do.
 */
public final class StoreCluster {
    private static final String THROTTLE = "throttle";

    private final Cluster cluster;

    public StoreCluster(Cluster cluster) {
        this.cluster = cluster;
    }

    /** Returns the map that {@link #commit} would store now, or throws what it would throw. */
    public ClusterMap preview(StoreProposal proposal, Throttle throttle) {
        return successor(proposal.base(), proposal, throttle);
    }

    /** Sets the goal, and returns the map of that epoch. */
    public ClusterMap commit(StoreProposal proposal, Throttle throttle) {
        return despiteSteps(proposal.kind(), proposal.goal().what(), state -> successor(state, proposal, throttle));
    }

    private ClusterMap successor(ClusterState state, StoreProposal proposal, Throttle throttle) {
        requireNoneAhead(state);
        if (!proposal.stillFits(state.map())) {
            throw new ChangeRefusedException(Reason.OUTDATED, "the map has changed since the change was planned");
        }
        ClusterMap next = StoreEdits.begin(state.map(), proposal.goal(), throttle, Cluster.now());
        // The roster grows as slots move, by less than half of the map that holds both placements.
        cluster.fitting(next, -MapFile.toBytes(next).length / 2);
        return next;
    }

    /** Returns the share of all copies that the change under way has yet to make. */
    public static double shareToCopy(ClusterMap map) {
        int copies = new Seating(map)
                .owed().values().stream().mapToInt(Integer::intValue).sum();
        return copies / ((double) SlotTable.SLOTS * map.placement().defaultReplicas());
    }

    /** Turns {@code change} round, if it is still under way, and returns the map of that epoch. */
    public ClusterMap abort(StoreChange change) {
        return despiteSteps("abort", "abort " + change.what(), state -> previewAbort(state, change));
    }

    /** Returns the map that {@link #abort} would store in that state, or throws what it would throw. */
    public ClusterMap previewAbort(ClusterState state, StoreChange change) {
        requireUnderWay(state, change);
        ClusterMap next = StoreEdits.abort(state.map(), Cluster.now());
        for (Member member : new Seating(next).owed().keySet()) {
            if (change.leaving().contains(member.id()) && !state.attendance().isRunning(member)) {
                throw new ChangeRefusedException(
                        Reason.WRONG_MOMENT,
                        "slots would have to go back to " + member.name() + ", which is not running with its data;"
                                + " start it first, or let the change finish");
            }
        }
        return next;
    }

    /** Sets the throttle of {@code change}, if it is still under way. */
    public ClusterMap throttle(StoreChange change, Throttle throttle) {
        return despiteSteps(THROTTLE, "throttle " + throttle + (throttle.isRate() ? " B/s" : ""), state -> {
            requireUnderWay(state, change);
            return StoreEdits.throttle(state.map(), throttle);
        });
    }

    private void requireUnderWay(ClusterState state, StoreChange change) {
        requireNoneAhead(state);
        if (!new Seating(state.map()).isAt(change)) {
            throw new ChangeRefusedException(Reason.WRONG_MOMENT, "the change " + change.what() + " has just ended");
        }
    }

    /**
     * Throws a {@link ChangeRefusedException} if a running node holds a newer map than the home. A change of a map that
     * was put back from an old copy would give a slot's epochs a second meaning.
     */
    public void requireNoneAhead(ClusterState state) {
        state.processes().stream()
                .max(Comparator.comparingLong(Registration::epoch))
                // The second read rules out a step between those of the map and of the registrations.
                .filter(newest -> newest.epoch() > state.map().epoch()
                        && newest.epoch() > cluster.map().epoch())
                .ifPresent(newest -> {
                    throw new ChangeRefusedException(
                            Reason.VETOED,
                            "the map is at epoch " + state.map().epoch() + ", but " + newest.name() + " holds epoch "
                                    + newest.epoch() + "; put back the newest last-map.json of any node, as"
                                    + " 'ringway up' does for a local store");
                });
    }

    /** The nodes' steps raise the epoch all the time, and an edit that loses to one is made again on the new map. */
    private ClusterMap despiteSteps(String kind, String what, Function<ClusterState, ClusterMap> edit) {
        while (true) {
            ClusterState state = cluster.state();
            ClusterMap next = edit.apply(state);
            try {
                return cluster.edit(state.map(), next, kind, what, kind.equals(THROTTLE) ? 0 : shareToCopy(next));
            } catch (ChangeRefusedException e) {
                if (e.reason() != Reason.OUTDATED) {
                    throw e;
                }
            }
        }
    }

    /**
     * Tries once to take a node's step, which leaves no line in the history. It may be repeated after any failure, since
     * {@link Seating#step} checks each part against the map that it is given.
     *
     * @param known the node's own map; a home that holds an older one is refused
     * @return the map's epoch afterwards, unless another step came first
     */
    public OptionalLong step(ClusterMap known, Function<Seating, Optional<ClusterMap>> step) {
        Stored stored = cluster.stored();
        MapGate.isNewer(known, stored.map(), "the map's home");
        Optional<ClusterMap> next = step.apply(new Seating(stored.map()));
        if (next.isPresent() && !stored.commit().replace(MapFile.toBytes(next.get()))) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(next.orElse(stored.map()).epoch());
    }
}
