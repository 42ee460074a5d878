package dev.ringway.proxy.change;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Handover;
import dev.ringway.placement.Placement;
import dev.ringway.proxy.server.Fleet;
import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a pool to the placement in its config file, by the steps of a handover. Thread-safe.
 *
 * <p>It cannot wait for other proxies, so each step lasts a while instead. Proxies whose files change within that while
 * of each other are then never more than a step apart.
 */
public final class FileSteps {
    private static final Logger LOG = LoggerFactory.getLogger(FileSteps.class);

    private final Changes changes;
    private final Fleet fleet;
    private ClusterMap map;
    private Placement wanted;
    private boolean held = true;
    private boolean rested = true;

    public FileSteps(Changes changes, Placement first) {
        this.changes = changes;
        fleet = changes.routing().fleet();
        wanted = first;
        map = ClusterMap.first(fleet.config().name(), first);
        changes.start(map, () -> {});
    }

    /** Starts towards a placement to which {@link Changes#objection} has none, after any change under way. */
    public synchronized void moveTo(Placement target) {
        wanted = target;
        goOn();
    }

    /** Notes that the proxy has been paused, so that others may have gone through a change that it is still in. */
    public synchronized void resume() {
        changes.routing().setLate(map.handover().isPresent());
    }

    private void goOn() {
        Handover open = map.handover().orElse(null);
        if (open == null) {
            if (!map.placement().equals(wanted)) {
                LOG.info("{}: changing to {}", fleet.config().name(), wanted);
                boolean inSteps = !fleet.config().keepsKeysInPlace()
                        && wanted.keyHash().equals(map.placement().keyHash());
                take(inSteps ? map.begin(wanted, Duration.ZERO, Instant.now()) : map.next(wanted), inSteps);
            } else {
                changes.routing().setLate(false);
            }
        } else if (held && rested) {
            take(map.advance(Instant.now()), true);
            goOn();
        } else if (!held
                && open.step() == Handover.Step.PREPARE
                && !open.aborted()
                && !open.to().equals(wanted)) {
            // It may be waiting for a server that will never come.
            take(map.abort(Instant.now()), true);
        }
    }

    private void take(ClusterMap next, boolean inStep) {
        map = next;
        held = false;
        rested = false;
        if (next.handover().isEmpty()) {
            LOG.info("{}: now {}", fleet.config().name(), next.placement());
        }
        changes.apply(next, inStep, () -> reach(next, () -> held = true));
        fleet.surroundings().later(fleet.config().changing().step(), () -> reach(next, () -> rested = true));
    }

    private synchronized void reach(ClusterMap step, Runnable note) {
        if (step.epoch() == map.epoch()) {
            note.run();
            goOn();
        }
    }
}
