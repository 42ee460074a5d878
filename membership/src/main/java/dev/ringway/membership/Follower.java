package dev.ringway.membership;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.ClusterState;
import dev.ringway.cluster.Event;
import dev.ringway.cluster.Registration;
import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import dev.ringway.formats.map.MapReader;
import dev.ringway.membership.home.Home;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the map in a home, and keeps this process registered there. Thread-safe.
 *
 * <p>A map that is damaged, older, forked or of another cluster is refused and logged. The last good one stays in use,
 * as it does while the home is down. A participant also takes a change further if whoever began it has gone.
 */
public final class Follower implements MapFeed, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Follower.class);
    private static final long MILLIS_BETWEEN_STEPS = 500;
    private static final long MILLIS_PER_PROCESS = 50;

    private final Home home;
    private final MapListener listener;
    private final boolean takesPart;
    private final MapReader reader = new MapReader();
    private final Presence presence;
    private final Loop reading = new Loop("follow the map", this::readIfNeeded);
    private final Loop telling = new Loop("act on the map", this::tell);
    private final Loop advancing = new Loop("advance the change", this::advance);
    private final AtomicBoolean hinted = new AtomicBoolean();
    private final AtomicLong refusals = new AtomicLong();
    private final AtomicLong changes = new AtomicLong();
    private final Home.Watch watch;

    private volatile @Nullable ClusterMap newest;
    private volatile long readInTenure = Presence.ABSENT;
    private volatile long toldInTenure = Presence.ABSENT;
    private volatile boolean closed;
    private volatile boolean unread;
    private volatile boolean lost;
    private byte @Nullable [] lastRead;
    private boolean lastReadWasRefused;
    private long epochInTenure;
    private long toldEpoch;
    private long announcedTenure = Presence.ABSENT;

    private Follower(Home home, Registration registration, @Nullable ClusterMap known, MapListener listener) {
        this.home = home;
        this.listener = listener;
        takesPart = registration.takesPart();
        newest = known;
        presence = new Presence(home, registration, () -> {
            reading.wake();
            telling.wake();
        });
        watch = home.watch(() -> {
            hinted.set(true);
            reading.wake();
        });
    }

    /**
     * Starts following. The listener has been given the first map when this returns. The caller closes the home.
     *
     * <p>A participant must be able to register. An observer that cannot, as beside a read-only copy, follows anyway.
     *
     * @throws RuntimeException a {@code HomeException} or an {@link InputException}, if there is no good map to start on
     */
    public static Follower start(Home home, Registration registration, MapListener listener) {
        Follower follower = new Follower(home, registration, null, listener);
        return follower.launch(() -> {
            follower.read(); // First, so that a wrong place gets no registration.
            if (follower.takesPart) {
                follower.presence.enter();
                follower.read();
            }
        });
    }

    /** Starts from a map that the process kept, whether or not the home answers, and registers as soon as it can. */
    public static Follower resume(Home home, Registration registration, ClusterMap known, MapListener listener) {
        Follower follower = new Follower(home, registration, known, listener);
        return follower.launch(() -> follower.hinted.set(true));
    }

    private Follower launch(Runnable prepare) {
        try {
            prepare.run();
            tell();
        } catch (Throwable e) {
            close();
            throw e;
        }
        if (takesPart || !home.isReadOnlyCopy()) {
            presence.keepUp();
        }
        reading.start();
        telling.start();
        if (takesPart) {
            advancing.start();
        }
        return this;
    }

    @Override
    public ClusterMap map() {
        ClusterMap map = newest;
        if (map == null) {
            throw new IllegalStateException("no map has been read yet");
        }
        return map;
    }

    /**
     * Returns whether no change can have gone past this participant: it is surely registered at this instant, and its
     * listener has taken a map that was read since it became so. Takes no lock.
     */
    public boolean isRegistered() {
        long tenure = presence.tenure();
        return tenure != Presence.ABSENT && tenure == toldInTenure;
    }

    /**
     * Returns whether the home has lately confirmed this process's registration, as an observer's too, and gave a map
     * to follow when it was last read. Takes no lock.
     */
    public boolean reachesHome() {
        return presence.tenure() != Presence.ABSENT && !unread && !lost;
    }

    /** Returns whether the home, when it last answered, had no map or one that was refused. Takes no lock. */
    public boolean hasLostTheMap() {
        return lost;
    }

    /** Changes this process's details or veto. The home learns of it shortly. */
    public void update(UnaryOperator<Registration> edit) {
        presence.update(edit);
    }

    /** Returns how many newer maps it has taken. */
    public long changes() {
        return changes.get();
    }

    /** Returns how many maps it has refused. */
    public long refusals() {
        return refusals.get();
    }

    @Override
    public boolean offer(byte[] map, String source) {
        return consider(map, source).isEmpty();
    }

    private Duration readIfNeeded() {
        long tenure = presence.tenure();
        if (hinted.getAndSet(false) || (takesPart && tenure != Presence.ABSENT && tenure != readInTenure)) {
            try {
                read();
                unread = false;
            } catch (Throwable e) {
                unread = true;
                hinted.set(true);
                throw e;
            }
        }
        return Loop.UNTIL_WOKEN;
    }

    private void read() {
        long tenure = presence.tenure();
        fetch();
        if (tenure != Presence.ABSENT) {
            // Any other process that served under this name meanwhile has raised the epoch.
            boolean mayHaveLentName = tenure != readInTenure && map().epoch() > epochInTenure;
            if (mayHaveLentName && home.lease().isPresent() && listener.needsOwnEpoch(map())) {
                new Cluster(home, reader, Optional.empty()).raiseEpochAbove(map().epoch());
                fetch();
            }
            if (presence.tenure() == tenure) {
                epochInTenure = map().epoch();
            }
            readInTenure = tenure;
        }
        telling.wake();
    }

    private void fetch() {
        long changesBefore = changes.get();
        byte[] bytes = home.read().orElse(null);
        if (bytes == null) {
            lost = true;
            throw Stored.noMap(home);
        }
        if (newest == null) {
            newest = reader.parse(TextFile.decode(home.where(), bytes));
        } else if (!Arrays.equals(bytes, lastRead)) {
            String refusal = consider(bytes, home.where()).orElse("");
            presence.update(registration -> registration.withRefusal(refusal));
            // Gossip may have overtaken this read, and then another follows.
            lastReadWasRefused = !refusal.isEmpty() && changes.get() == changesBefore;
        }
        lost = lastReadWasRefused;
        lastRead = bytes;
    }

    /** Returns why the map was refused, if it was. */
    private synchronized Optional<String> consider(byte[] bytes, String source) {
        try {
            ClusterMap offered = reader.parse(TextFile.decode(source, bytes));
            if (MapGate.isNewer(map(), offered, source)) {
                newest = offered;
                changes.incrementAndGet();
                if (!isStoreStep(offered)) {
                    LOG.info("{}: epoch {}: {}", source, offered.epoch(), describe(offered));
                }
                telling.wake();
                advancing.wake();
            }
            return Optional.empty();
        } catch (InputException e) {
            refusals.incrementAndGet();
            LOG.warn("{}. Epoch {} stays in use", e.getMessage(), map().epoch());
            return Optional.ofNullable(e.getMessage());
        }
    }

    /** A store's change takes dozens of steps, which say nothing new. */
    private static boolean isStoreStep(ClusterMap map) {
        return map.storeChange().isPresent()
                && map.latestEvent()
                        .filter(latest -> latest.epoch() == map.epoch())
                        .isEmpty();
    }

    private static String describe(ClusterMap map) {
        Optional<Event> event = map.latestEvent()
                .filter(latest ->
                        latest.epoch() == map.epoch() || map.handover().isPresent());
        return event.map(latest -> latest.what() + ", by " + latest.by() + "; ").orElse("")
                + map.handover()
                        .map(open -> open.step().name().toLowerCase(Locale.ROOT) + " " + open.portion() + " of "
                                + open.portions())
                        .orElse("now " + map.placement());
    }

    private Duration tell() {
        if (closed) {
            return Loop.UNTIL_WOKEN;
        }
        // In this order, so that the map is at least as new as the read that the tenure stands for.
        long read = readInTenure;
        ClusterMap map = map();
        long tenure = takesPart ? presence.tenure() : Presence.ABSENT;
        if (announcedTenure != Presence.ABSENT && announcedTenure != tenure) {
            LOG.warn("{}: this process may no longer be registered", home.where());
            listener.lapsed();
            announcedTenure = Presence.ABSENT;
        }
        if (announcedTenure == Presence.ABSENT && tenure != Presence.ABSENT && tenure == read) {
            listener.registered();
            announcedTenure = tenure;
        }
        if (map.epoch() > toldEpoch || (announcedTenure != Presence.ABSENT && announcedTenure != toldInTenure)) {
            listener.accept(map, () -> presence.update(held -> held.withEpoch(Math.max(held.epoch(), map.epoch()))));
            toldEpoch = map.epoch();
            toldInTenure = announcedTenure;
        }
        return announcedTenure == Presence.ABSENT ? Loop.UNTIL_WOKEN : presence.remaining();
    }

    // The more processes there are to do this, the less often each one does.
    private Duration advance() {
        if (map().handover().isEmpty()) {
            return Loop.UNTIL_WOKEN;
        }
        ClusterState state = new Cluster(home, reader, Optional.empty()).advance();
        long mean = Math.max(
                MILLIS_BETWEEN_STEPS, MILLIS_PER_PROCESS * state.processes().size());
        return Duration.ofMillis(ThreadLocalRandom.current().nextLong(mean / 2, mean * 3 / 2));
    }

    /** Withdraws the registration, so a participant must have stopped serving first. */
    @Override
    public void close() {
        closed = true;
        watch.close();
        reading.close();
        telling.close();
        advancing.close();
        presence.close();
    }
}
