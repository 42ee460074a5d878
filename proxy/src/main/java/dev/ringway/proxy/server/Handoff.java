package dev.ringway.proxy.server;

import dev.ringway.net.transport.Loop;
import dev.ringway.net.wire.Bytes;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Hinted handoff for one server of a pool that ejects, and is not a cache, as requests see it. Thread-safe.
 *
 * <p>While the server is ejected, stand-ins keep what clients write, with a hint for each key. The hints outlive this
 * proxy, and a {@link Handback} in any proxy copies them to the server before it serves again. If a stand-in is down just
 * then, the server serves <em>early</em>: its writes are recorded, so that the late hints cannot overwrite them.
 */
public final class Handoff {
    private static final long PATIENCE_MILLIS = 1000;

    final Replacements replacements;
    // Stand-ins that are known to have no hints to hand back, and those that may have some while it serves.
    final Set<Server> clear = ConcurrentHashMap.newKeySet();
    final Set<Server> awaited = ConcurrentHashMap.newKeySet();
    // Each stand-in's count of outages when its hints last failed to come.
    final Map<Server, Integer> failedAt = new ConcurrentHashMap<>();
    // By stand-in, the stamp of the last hint that the server had when it began to serve.
    volatile Map<String, Long> spent = Map.of();
    volatile boolean early;
    volatile long earlySince;
    volatile @Nullable String objection;
    volatile long cleanBy = System.nanoTime();

    private final Server server;
    private final AtomicInteger visits = new AtomicInteger();

    /** A call that a stand-in may refuse. */
    public interface Caller extends Call {
        /** {@code absent} says that a read may miss. */
        void refused(String cause, boolean absent);
    }

    Handoff(Server server) {
        this.server = server;
        replacements = new Replacements(server.fleet);
    }

    /** Returns the stamp of this moment. */
    public static long stamp() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }

    /** Returns whether this server can stand in for others. */
    public boolean canStandIn() {
        return objection == null;
    }

    HintStore.Owner owner() {
        return new HintStore.Owner(
                server.fleet.config().name(), server.name(), server.address().toString());
    }

    /** Runs a request for its keys on a stand-in. */
    public void visit(
            Server standIn,
            Link link,
            Map<String, HintStore.Use> keys,
            Bytes frame,
            int requests,
            boolean mayMiss,
            Caller caller) {
        if (keys.values().stream().anyMatch(use -> use != HintStore.Use.READ)) {
            clear.remove(standIn);
        }
        visits.incrementAndGet();
        long trustedSince = Math.max(earlySince, spent.getOrDefault(standIn.name(), 0L) + 1);
        HintStore.Visit visit =
                new HintStore.Visit(owner(), keys, replacements.begin(keys), trustedSince, frame, requests, mayMiss);
        store().send(link, visit, new HintStore.Outcome() {
            @Override
            public void answered(byte[] reply, long stamp) {
                end(stamp);
                caller.answered(reply, 0, reply.length);
            }

            @Override
            public void refused(String cause, boolean absent) {
                end(0);
                caller.refused(server.name() + " is ejected, and " + cause, absent);
            }

            @Override
            public void failed(String cause) {
                end(0);
                caller.failed(cause);
            }

            private void end(long stamp) {
                replacements.end(keys, standIn, stamp);
                visits.decrementAndGet();
            }
        });
    }

    /** Returns once the requests that have been let through to stand-ins are answered. */
    void awaitVisits() throws IOException {
        // A request is admitted and sent within one task of its loop.
        List<Loop> loops = server.fleet.surroundings().eachLoop();
        visits.addAndGet(loops.size());
        loops.forEach(loop -> loop.execute(visits::decrementAndGet));
        for (long waited = 0; visits.get() > 0; waited++) {
            if (waited == PATIENCE_MILLIS) {
                throw new IOException("a stand-in has not answered its last requests");
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
    }

    /** Returns whether the server serves, or is about to, without the hints of some stand-in. */
    public boolean isEarly() {
        return early;
    }

    /** Returns whether its spent hints are about to be removed, and until then swell the stand-ins' counts of keys. */
    public boolean isBeingCleaned() {
        return System.nanoTime() - cleanBy < 0;
    }

    public boolean awaits(Server standIn) {
        return awaited.contains(standIn);
    }

    /** Returns whether an awaited stand-in has just returned, so that its hints are worth a wait. */
    public boolean isAboutToCollect(Server standIn) {
        return standIn.health.isUp() && failedAt.getOrDefault(standIn, -1) != standIn.health.outages();
    }

    /** Returns whether a key's newest state is known to be on an awaited stand-in. */
    public boolean isAway(byte[] bytes, int from, int to) {
        return replacements.isAway(bytes, from, to);
    }

    /**
     * Records a write that is about to be sent on this link, and returns what to run if it succeeds. The first record
     * fails where the write would, so that a refused write cancels no hint.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // If the server fails, so may the write's record.
    public Runnable recordEarly(Link link, Server standIn, byte[] key, boolean replaces) {
        byte[] before = store().earlyWrite(standIn.name(), key, replaces, false);
        CompletableFuture<byte[]> recorded = before == null ? new CompletableFuture<>() : link.ask(before);
        return () -> {
            if (replaces) {
                replacements.overwritten(key);
            }
            recorded.thenAccept(reply -> {
                boolean again = !replaces || server.fleet.dialect().isError(reply, 0, reply.length);
                byte[] after = again ? store().earlyWrite(standIn.name(), key, replaces, true) : null;
                if (after != null) {
                    server.links(link.loop()).shared(false).ask(after);
                }
            });
        };
    }

    private HintStore store() {
        return server.fleet.dialect().hints();
    }
}
