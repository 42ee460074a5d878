package dev.ringway.membership;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Event;
import dev.ringway.membership.home.HomeException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The tries at committing one event. A write that got no answer may have been stored, so the map is searched for the
 * event before the next try. All tries aim at one epoch, so at most one of them can succeed. For one thread.
 */
final class Attempts {
    private static final Duration PATIENCE_IN_DOUBT = Duration.ofSeconds(15);
    private static final Duration BETWEEN_TRIES = Duration.ofMillis(100);

    private final Event event;
    private @Nullable HomeException doubt;
    private long doubtSince;

    Attempts(Event event) {
        this.event = event;
    }

    /** Repeats an attempt, which reads, decides and {@link #send}s, until it gives a map or throws. */
    ClusterMap until(Function<Attempts, Optional<ClusterMap>> attempt) {
        while (true) {
            try {
                Optional<ClusterMap> made = attempt.apply(this);
                if (made.isPresent()) {
                    return made.get();
                }
            } catch (HomeException e) {
                if (doubt == null) {
                    throw e;
                }
                if (System.nanoTime() - doubtSince > PATIENCE_IN_DOUBT.toNanos()
                        || Thread.currentThread().isInterrupted()) {
                    throw new UnknownOutcomeException(event.id(), e);
                }
                LockSupport.parkNanos(BETWEEN_TRIES.toNanos());
            } catch (RuntimeException e) {
                // Any other refusal may be overtaken by the unanswered write, unless that write's epoch is taken.
                throw doubt == null ? e : new UnknownOutcomeException(event.id(), doubt);
            }
        }
    }

    boolean send(BooleanSupplier write) {
        try {
            return write.getAsBoolean();
        } catch (HomeException e) {
            if (e.isDoubtful() && doubt == null) {
                doubt = e;
                doubtSince = System.nanoTime();
            }
            throw e;
        }
    }

    boolean isInDoubt() {
        return doubt != null;
    }

    /** Returns whether the event was committed. A map whose history covers its epoch ends all doubt. */
    boolean isIn(ClusterMap map) {
        boolean forgotten = map.history().size() == ClusterMap.HISTORY_LENGTH
                && map.history().get(0).epoch() > event.epoch();
        if (map.epoch() >= event.epoch() && !forgotten) {
            doubt = null;
        }
        return map.history().stream().anyMatch(past -> past.id().equals(event.id()));
    }
}
