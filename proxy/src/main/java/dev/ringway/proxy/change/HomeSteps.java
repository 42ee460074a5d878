package dev.ringway.proxy.change;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Handover;
import dev.ringway.cluster.Registration;
import dev.ringway.membership.Follower;
import dev.ringway.membership.MapListener;
import dev.ringway.membership.ThisProcess;
import dev.ringway.membership.home.Home;
import dev.ringway.proxy.config.PoolConfig;
import dev.ringway.proxy.route.Routing.Standing;
import dev.ringway.proxy.server.Fleet;
import java.util.concurrent.TimeUnit;

/** Keeps a pool registered in a map's home, so that each step of a change waits for it. Thread-safe. */
public final class HomeSteps implements AutoCloseable {
    private static final long BEAT_MILLIS = 250;
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long CATCH_UP_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final String AWAITS_ABSENT =
            "a proxy that cannot reach the map's home still serves from an older map; reconnect it or stop it";

    private final Home home;
    private final Fleet fleet;
    private final Follower follower;
    private final Absence absence;
    private final boolean onlyWatches;
    private volatile long lastBeat = System.nanoTime();
    private volatile long lastPause = lastBeat - CATCH_UP_NANOS;
    private volatile boolean closed;

    /** Returns with the first map in use. It closes the home, even if it throws. */
    public HomeSteps(Changes changes, Home home) {
        this.home = home;
        fleet = changes.routing().fleet();
        PoolConfig config = fleet.config();
        Registration registration = Registration.participant(ThisProcess.uniqueName())
                .withDetail("proxy", config.name() + " on " + config.listening().address())
                .withVeto(config.keepsKeysInPlace() ? Stranding.STRANDS : "");
        absence = new Absence(fleet.board(), System.nanoTime());
        onlyWatches = home.isReadOnlyCopy();
        try {
            follower = Follower.start(
                    home,
                    onlyWatches ? Registration.observer(registration.name()) : registration,
                    new Listener(changes));
        } catch (RuntimeException e) {
            home.close();
            throw e;
        }
        changes.onObstacle(obstacle ->
                follower.update(known -> known.withDetail("change", obstacle.isEmpty() ? "ready" : obstacle)));
        changes.routing().setStanding(this::standing);
        beat();
    }

    public boolean isRegistered() {
        return follower.isRegistered();
    }

    // A proxy that was paused has probably been left behind, and can soon find out.
    private Standing standing() {
        if (onlyWatches || follower.isRegistered()) {
            return Standing.GOOD;
        }
        long now = System.nanoTime();
        if (now - lastBeat > PAUSE_NANOS || now - lastPause < CATCH_UP_NANOS) {
            return Standing.UNSURE;
        }
        PoolConfig config = fleet.config();
        return config.changing().servesUnregistered() && (!config.cache() || absence.isCovered(now))
                ? Standing.GOOD
                : Standing.LOST;
    }

    private void beat() {
        long now = System.nanoTime();
        if (now - lastBeat > PAUSE_NANOS) {
            lastPause = now;
        }
        lastBeat = now;
        PoolConfig config = fleet.config();
        if (config.cache() && !onlyWatches && !closed) {
            boolean registered = follower.isRegistered();
            if (registered || config.changing().servesUnregistered()) {
                absence.note(registered, now);
            }
        }
        if (!closed) {
            fleet.surroundings().later(BEAT_MILLIS, this::beat);
        }
    }

    @Override
    public void close() {
        closed = true;
        follower.close();
        home.close();
    }

    private final class Listener implements MapListener {
        private final Changes changes;
        private boolean started;
        private boolean lapsed;

        Listener(Changes changes) {
            this.changes = changes;
        }

        @Override
        public void accept(ClusterMap map, Runnable tell) {
            Runnable held = () -> holdUnlessAnyIsBehind(map, tell);
            if (!started) {
                absence.uses(map, false);
                changes.start(map, held);
            } else if (map.epoch() > changes.routing().routes().map().epoch()) {
                changes.apply(map, isInStep(changes.routing().routes().map(), map), held);
            }
            started = true;
            lapsed = false;
        }

        @SuppressWarnings("FutureReturnValueIgnored") // It never fails.
        private void holdUnlessAnyIsBehind(ClusterMap map, Runnable tell) {
            fleet.survey()
                    .thenAcceptAsync(
                            notices -> {
                                if (closed || changes.routing().routes().map().epoch() != map.epoch()) {
                                    return;
                                }
                                boolean waits = Absence.isAnyBehind(notices, map);
                                changes.report(waits ? AWAITS_ABSENT : "");
                                if (waits) {
                                    fleet.surroundings().later(BEAT_MILLIS, () -> holdUnlessAnyIsBehind(map, tell));
                                } else {
                                    absence.uses(map, true);
                                    tell.run();
                                }
                            },
                            fleet.surroundings());
        }

        // An abort, or the start of the next change, may overtake one epoch in which no key changed its server.
        private boolean isInStep(ClusterMap before, ClusterMap map) {
            long steps = map.epoch() - before.epoch();
            if (steps == 1) {
                return before.handover().isPresent() || map.handover().isPresent();
            }
            boolean afterLastStep =
                    before.handover().filter(Handover::isLastStep).isPresent();
            return steps == 2
                    && !lapsed
                    && map.handover()
                            .filter(open -> open.aborted() || afterLastStep)
                            .isPresent();
        }

        @Override
        public void lapsed() {
            lapsed = true;
        }
    }
}
