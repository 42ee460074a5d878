package dev.ringway.membership;

import dev.ringway.cluster.Attendance;
import dev.ringway.cluster.Change;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.ClusterState;
import dev.ringway.cluster.Event;
import dev.ringway.cluster.Handover;
import dev.ringway.cluster.Registration;
import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import dev.ringway.formats.map.MapFile;
import dev.ringway.formats.map.MapReader;
import dev.ringway.membership.ChangeRefusedException.Reason;
import dev.ringway.membership.home.Home;
import dev.ringway.membership.home.HomeException;
import dev.ringway.placement.Placement;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Reads and changes the map in a home. Thread-safe, and safe beside any number of other processes that do the same.
 *
 * <p>A change ends in one of three ways. It is made; or it is not, and a {@link ChangeRefusedException}, {@link
 * HomeException}, {@code InputException} or {@code PlacementException} says why; or an {@link UnknownOutcomeException}
 * says that the home fell silent at the worst moment.
 */
public final class Cluster {
    private static final SecureRandom IDS = new SecureRandom();
    // A change that only just fitted must still be able to record its abort.
    private static final int ROOM_TO_ABORT = 4096;
    private static final Duration SHORTEST_WAIT = Duration.ofMillis(5);
    private static final Duration LONGEST_WAIT = Duration.ofMillis(250);

    private final Home home;
    private final MapReader reader;
    private final Optional<String> author;

    /** The caller keeps the home, and closes it. */
    public Cluster(Home home) {
        this(home, new MapReader(), Optional.empty());
    }

    Cluster(Home home, MapReader reader, Optional<String> author) {
        this.home = home;
        this.reader = reader;
        this.author = author;
    }

    /** Returns the same cluster, whose history will name this author and not {@code user@host}. */
    public Cluster by(String author) {
        return new Cluster(home, reader, Optional.of(author));
    }

    public Home home() {
        return home;
    }

    public ClusterMap map() {
        return reader.parse(TextFile.decode(home.where(), home.read().orElseThrow(() -> Stored.noMap(home))));
    }

    public ClusterState state() {
        return Stored.read(home, reader).state();
    }

    Stored stored() {
        return Stored.read(home, reader);
    }

    /** Stores the first map of a new cluster. */
    public ClusterMap init(Placement placement) {
        int nodes = placement.topology().size();
        Event event = event(1, "init", "init with " + nodes + (nodes == 1 ? " node" : " nodes"), 0);
        ClusterMap first =
                ClusterMap.first(UUID.randomUUID().toString(), placement).recording(event);
        byte[] bytes = fitting(first, 0);
        return new Attempts(event).until(attempts -> {
            if (home.read().isEmpty()) {
                requireNoStoreRuns();
                return attempts.send(() -> home.create(bytes)) ? Optional.of(first) : Optional.empty();
            }
            if (attempts.isInDoubt() && attempts.isIn(map())) {
                return Optional.of(first);
            }
            throw new ChangeRefusedException(
                    Reason.EXISTS, home.where() + ": it exists already, and a new map would replace what it holds");
        });
    }

    /** None of a store's nodes would start again on a new map. */
    private void requireNoStoreRuns() {
        for (Registration process : Stored.parse(home.registrations())) {
            if (process.details().containsKey(Attendance.MEMBER)) {
                throw new ChangeRefusedException(
                        Reason.EXISTS,
                        home.where() + ": " + process.name() + " runs here as a node of a store that has lost its map;"
                                + " put back the newest last-map.json of its nodes, as 'ringway up' does for a local"
                                + " store. To make another store here, stop them first");
            }
        }
    }

    /** Makes a change, plans it again if another comes first, and waits for all its steps. Returns the last map. */
    public ClusterMap change(Change change) throws InterruptedException {
        while (true) {
            try {
                ClusterMap begun = commit(Proposal.of(map(), change), Duration.ZERO);
                return begun.handover().isEmpty() ? begun : finish(begun, state -> {});
            } catch (ChangeRefusedException e) {
                if (e.reason() != Reason.OUTDATED) {
                    throw e;
                }
            }
        }
    }

    /**
     * Commits a change, and returns the map of the next epoch. If no process takes part, that is all. Otherwise that map
     * holds the first step of a handover, which the participants take further, or {@link #finish} does sooner.
     *
     * @param over how long to spread a handover over; zero moves all keys together
     */
    public ClusterMap commit(Proposal proposal, Duration over) {
        Change change = proposal.change();
        Event event = event(
                proposal.base().epoch() + 1,
                change.kind(),
                change.describe(),
                proposal.movement().moved());
        return new Attempts(event).until(attempts -> {
            Stored stored = Stored.read(home, reader);
            if (attempts.isIn(stored.map())) {
                return Optional.of(stored.map());
            }
            ClusterMap next = successor(stored.state(), proposal, over).recording(event);
            byte[] bytes = fitting(next, 0);
            return attempts.send(() -> stored.commit().replace(bytes)) ? Optional.of(next) : Optional.empty();
        });
    }

    /** Throws whatever {@link #commit} would throw now, and changes nothing. */
    public void check(Proposal proposal, Duration over) {
        fitting(successor(state(), proposal, over), 0);
    }

    private ClusterMap successor(ClusterState state, Proposal proposal, Duration over) {
        ClusterMap map = state.map();
        requireCurrent(map, proposal.base());
        if (map.handover().isPresent()) {
            throw new ChangeRefusedException(
                    Reason.WRONG_MOMENT,
                    "another change is under way; see it with 'ringway cluster status', and resume or abort it");
        }
        for (Registration process : state.processes()) {
            if (process.epoch() > map.epoch()) {
                // Either a change has just come between the two reads, or an old copy was put back.
                requireCurrent(map(), map);
                throw new ChangeRefusedException(
                        Reason.VETOED,
                        home.where() + " holds epoch " + map.epoch() + ", but " + process.name() + " holds epoch "
                                + process.epoch() + "; restore the newer map, or restart that process");
            }
            if (!process.veto().isEmpty() && proposal.movement().moved() > 0) {
                throw new ChangeRefusedException(
                        Reason.VETOED, process.name() + " refuses a change that moves keys: " + process.veto());
            }
        }
        return state.participants().isEmpty() ? map.next(proposal.target()) : map.begin(proposal.target(), over, now());
    }

    private static void requireCurrent(ClusterMap map, ClusterMap base) {
        if (!map.cluster().equals(base.cluster()) || map.epoch() != base.epoch()) {
            throw new ChangeRefusedException(
                    Reason.OUTDATED,
                    "the change was planned on epoch " + base.epoch() + ", and the map is now at epoch " + map.epoch());
        }
    }

    /** Turns round the handover that {@code base} holds, if that is still the map, and returns the next one. */
    public ClusterMap abort(ClusterMap base) {
        Handover open = base.handover()
                .filter(handover -> !handover.aborted())
                .orElseThrow(() -> new ChangeRefusedException(Reason.WRONG_MOMENT, "there is no change to abort"));
        Optional<Event> aborted = base.latestEvent();
        int switched = open.portion() - (open.step() == Handover.Step.PREPARE ? 1 : 0);
        return edit(
                base,
                base.abort(now()),
                "abort",
                "abort " + aborted.map(Event::what).orElse("the change"),
                aborted.map(Event::moved).orElse(0.0) * switched / open.portions());
    }

    /**
     * Stores a map that was made from {@code base}, if that is still the map, and adds a line to its history.
     *
     * @param edited of the epoch after that of {@code base}
     */
    public ClusterMap edit(ClusterMap base, ClusterMap edited, String kind, String what, double moved) {
        Event event = event(edited.epoch(), kind, what, moved);
        ClusterMap next = edited.recording(event);
        byte[] bytes = fitting(next, ROOM_TO_ABORT);
        return new Attempts(event).until(attempts -> {
            Stored stored = Stored.read(home, reader);
            if (attempts.isIn(stored.map())) {
                return Optional.of(stored.map());
            }
            requireCurrent(stored.map(), base);
            return attempts.send(() -> stored.commit().replace(bytes)) ? Optional.of(next) : Optional.empty();
        });
    }

    /**
     * Takes the handover one step further if nothing holds it back, and returns the state that it found. Anyone may call
     * this at any time, and again after any failure.
     */
    public ClusterState advance() {
        Stored stored = Stored.read(home, reader);
        if (stored.state().mayAdvance(now())) {
            stored.commit().replace(MapFile.toBytes(stored.map().advance(now())));
        }
        return stored.state();
    }

    /**
     * Advances the handover in {@code begun} until it has ended, forwards or by an abort, and returns the map then.
     *
     * @param progress sees each state on the way, and may throw to stop waiting; the handover then stays under way
     */
    public ClusterMap finish(ClusterMap begun, Consumer<ClusterState> progress) throws InterruptedException {
        long epoch = 0;
        long wait = 0;
        while (true) {
            ClusterState state = advance();
            ClusterMap map = state.map();
            boolean anotherBegan = map.history().stream()
                    .anyMatch(event ->
                            event.epoch() > begun.epoch() && !event.kind().equals("abort"));
            if (map.handover().isEmpty() || anotherBegan) {
                return map;
            }
            progress.accept(state);
            wait = map.epoch() != epoch ? SHORTEST_WAIT.toMillis() : Math.min(LONGEST_WAIT.toMillis(), wait * 3 / 2);
            epoch = map.epoch();
            Thread.sleep(wait);
        }
    }

    /** Returns once the map's epoch is above {@code epoch}. If no one else sees to that, the same map gets the next one. */
    void raiseEpochAbove(long epoch) {
        for (Stored stored = stored(); stored.map().epoch() <= epoch; stored = stored()) {
            long held = stored.state().processes().stream()
                    .mapToLong(Registration::epoch)
                    .reduce(epoch, Math::max);
            if (held == stored.map().epoch()) {
                stored.commit().replace(MapFile.toBytes(stored.map().inNextEpoch()));
            } else if (map().epoch() < held) {
                throw new InputException(
                        home.where(),
                        "the map is at epoch " + stored.map().epoch() + ", but a process holds epoch " + held
                                + "; restore the newer map");
            }
        }
    }

    byte[] fitting(ClusterMap map, int leeway) {
        byte[] bytes = MapFile.toBytes(map);
        if (bytes.length > home.capacity() + leeway) {
            throw new ChangeRefusedException(
                    Reason.TOO_LARGE,
                    home.where() + ": the map would take " + bytes.length + " bytes, and the limit here is "
                            + home.capacity());
        }
        return bytes;
    }

    private Event event(long epoch, String kind, String what, double moved) {
        String id = HexFormat.of().toHexDigits(IDS.nextLong());
        return new Event(epoch, id, now(), author.orElseGet(ThisProcess::author), kind, what, moved);
    }

    static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.MILLIS);
    }
}
