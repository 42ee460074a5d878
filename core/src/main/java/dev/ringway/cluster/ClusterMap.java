package dev.ringway.cluster;

import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A placement with the identity of its cluster, its place in that cluster's history, and any change under way.
 * Immutable.
 *
 * @param cluster an id that never changes
 * @param epoch 1 for the first map, and one more with each change and each step of one
 * @param placement as the last finished change left it; during a handover, {@link #servingAt} says who serves
 * @param previous the placement before that change, until the next one begins
 * @param history the latest {@value #HISTORY_LENGTH} events, oldest first
 * @param roster which disks hold the slots, once the map belongs to a store
 */
public record ClusterMap(
        String cluster,
        long epoch,
        Placement placement,
        Optional<Placement> previous,
        Optional<Handover> handover,
        List<Event> history,
        Optional<Roster> roster) {
    public static final int HISTORY_LENGTH = 100;

    public ClusterMap {
        history = List.copyOf(history.subList(Math.max(0, history.size() - HISTORY_LENGTH), history.size()));
    }

    /** Makes a map that belongs to no store. */
    public ClusterMap(
            String cluster,
            long epoch,
            Placement placement,
            Optional<Placement> previous,
            Optional<Handover> handover,
            List<Event> history) {
        this(cluster, epoch, placement, previous, handover, history, Optional.empty());
    }

    public static ClusterMap first(String cluster, Placement placement) {
        return new ClusterMap(cluster, 1, placement, Optional.empty(), Optional.empty(), List.of());
    }

    /** Changes the placement at once, which is safe only while no process takes part in handovers. */
    public ClusterMap next(Placement next) {
        requireNoStore();
        requireNoHandover();
        return new ClusterMap(cluster, epoch + 1, next, Optional.of(placement), Optional.empty(), history);
    }

    /**
     * Takes the first step of a handover to {@code target}.
     *
     * @param over how long to spread it over, in portions; zero moves all keys together
     */
    public ClusterMap begin(Placement target, Duration over, Instant now) {
        requireNoStore();
        requireNoHandover();
        return with(Handover.begin(placement, target, over, now));
    }

    /** Takes the next step. The caller must have seen that every process that takes part holds this epoch. */
    public ClusterMap advance(Instant now) {
        Handover open = requireHandover();
        return open.isLastStep()
                ? new ClusterMap(cluster, epoch + 1, open.to(), Optional.of(open.from()), Optional.empty(), history)
                : with(open.next(now));
    }

    /** Turns the handover round. No key changes its node in this epoch, so it need not wait for anyone. */
    public ClusterMap abort(Instant now) {
        Handover open = requireHandover();
        if (open.aborted()) {
            throw new PlacementException("the change is already being aborted");
        }
        return with(open.reversed(now));
    }

    /** Returns the next map of a store. */
    public ClusterMap next(Placement next, Roster nextRoster) {
        requireNoHandover();
        Optional<Placement> origin = nextRoster.change().isPresent() ? previous : Optional.empty();
        return new ClusterMap(cluster, epoch + 1, next, origin, handover, history, Optional.of(nextRoster));
    }

    /** Returns this map with nothing changed but its epoch, which gives a worker a fencing token of its own. */
    public ClusterMap inNextEpoch() {
        return new ClusterMap(cluster, epoch + 1, placement, previous, handover, history, roster);
    }

    /** Returns the change that a store is in the midst of. The placement is then its target. */
    public Optional<StoreChange> storeChange() {
        return roster.flatMap(Roster::change);
    }

    /** Returns this map, of the same epoch, with one more event in its history. */
    public ClusterMap recording(Event event) {
        List<Event> longer = new ArrayList<>(history);
        longer.add(event);
        return new ClusterMap(cluster, epoch, placement, previous, handover, longer, roster);
    }

    /** Returns the last line of the history: during a handover, the change or the abort that is under way. */
    public Optional<Event> latestEvent() {
        return history.isEmpty() ? Optional.empty() : Optional.of(history.get(history.size() - 1));
    }

    /** Returns the placement that serves the keys at {@code position} in this epoch. */
    public Placement servingAt(long position) {
        return handover.isPresent() ? handover.get().servingAt(position) : placement;
    }

    /** Returns the node that the keys at {@code position} left in the latest change, if they have left one. */
    public Optional<Node> previousOwnerAt(long position) {
        Node owner = servingAt(position).ownerAt(position);
        return handover.map(Handover::from)
                .or(() -> previous)
                .filter(earlier -> earlier.keyHash().equals(placement.keyHash()))
                .map(earlier -> earlier.ownerAt(position))
                .filter(earlier -> !Handover.isSameServer(earlier, owner));
    }

    private ClusterMap with(Handover step) {
        return new ClusterMap(cluster, epoch + 1, placement, Optional.empty(), Optional.of(step), history);
    }

    private void requireNoStore() {
        if (roster.isPresent()) {
            throw new PlacementException("the map belongs to a store, and this change would not move its data");
        }
    }

    private void requireNoHandover() {
        if (handover.isPresent()) {
            throw new PlacementException("a change is under way in epoch " + epoch + "; finish or abort it first");
        }
    }

    private Handover requireHandover() {
        return handover.orElseThrow(() -> new PlacementException("no change is under way"));
    }
}
