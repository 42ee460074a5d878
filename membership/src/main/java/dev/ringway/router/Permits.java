package dev.ringway.router;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongPredicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The requests that a worker is serving, by their keys' positions. Thread-safe. */
final class Permits {
    private static final Logger LOG = LoggerFactory.getLogger(Permits.class);
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(1);
    private static final int LOOKS_PER_WARNING = 10_000;

    private final ConcurrentHashMap<Long, Open> open = new ConcurrentHashMap<>();

    private record Open(int count, long epoch) {}

    /** Returns the token. Requests that overlap share one, or the earlier would be fenced off by its own worker. */
    long open(long position, long epoch) {
        return Objects.requireNonNull(open.merge(
                        position, new Open(1, epoch), (others, one) -> new Open(others.count + 1, others.epoch)))
                .epoch();
    }

    void close(long position) {
        open.computeIfPresent(position, (key, all) -> all.count == 1 ? null : new Open(all.count - 1, all.epoch));
    }

    /** Returns when no request is open at such a position. New ones must be kept out first. */
    void awaitNone(LongPredicate positions) {
        for (long look = 1; open.keySet().stream().anyMatch(positions::test); look++) {
            if (look % LOOKS_PER_WARNING == 0) {
                LOG.warn("Keys cannot be released while requests for them are open. Is every verdict closed?");
            }
            LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
        }
    }
}
