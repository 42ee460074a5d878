package dev.ringway.proxy.server;

import dev.ringway.net.transport.Loop;
import dev.ringway.net.wire.Bytes;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hinted handoff for one server of a pool that ejects, and is not a cache. Thread-safe.
 *
 * <p>While the server is ejected, stand-ins keep what clients write, with a hint for each key. The hints outlive this
 * proxy, and any proxy hands them back before the server serves again. If a stand-in is down just then, the server
 * serves <em>early</em>: its writes are recorded, so that the late hints cannot overwrite them.
 */
public final class Handoff {
    private static final Logger LOG = LoggerFactory.getLogger(Handoff.class);
    private static final long PATIENCE_MILLIS = 1000;
    private static final long BOOT_MILLIS = 3000;
    private static final long REVIEW_MILLIS = 50;
    // By then the board has been read, and has shown any other proxy that still has hints to hand back.
    private static final long TIDY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Server server;
    private final Fleet fleet;
    private final Replacements replacements;
    private final AtomicInteger visits = new AtomicInteger();
    private final AtomicBoolean reviewing = new AtomicBoolean();
    // Stand-ins that are known to have no hints, those that may have some, and those that had some.
    private final Set<Server> clear = ConcurrentHashMap.newKeySet();
    private final Set<Server> awaited = ConcurrentHashMap.newKeySet();
    private final Set<Server> untidy = ConcurrentHashMap.newKeySet();
    // Each stand-in's count of outages when its hints last failed to come.
    private final Map<Server, Integer> failedAt = new ConcurrentHashMap<>();
    private volatile boolean early;
    private volatile boolean attended;
    private volatile boolean inherited;
    // An earlier proxy may have left its records on the server.
    private volatile boolean marked = true;
    private volatile long trustedSince;
    private volatile long collectedAt;
    private boolean met;
    private String reported = "";

    Handoff(Server server) {
        this.server = server;
        fleet = server.fleet;
        replacements = new Replacements(fleet);
    }

    /** Returns the stamp of this moment. */
    public static long stamp() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }

    /** Runs a request for its keys on a stand-in. */
    public void visit(
            Server standIn, Link link, Map<String, HintStore.Use> keys, Bytes frame, int requests, Caller caller) {
        if (keys.values().stream().anyMatch(use -> use != HintStore.Use.READ)) {
            clear.remove(standIn);
        }
        visits.incrementAndGet();
        HintStore.Visit visit = new HintStore.Visit(server.name(), keys, trustedSince, frame, requests);
        store().send(link, visit, new HintStore.Outcome() {
            @Override
            public void answered(byte[] reply, long stamp) {
                replacements.add(keys, standIn, stamp);
                visits.decrementAndGet();
                caller.answered(reply, 0, reply.length);
            }

            @Override
            public void refused(String cause) {
                visits.decrementAndGet();
                caller.refused(server.name() + " is ejected, and " + cause);
            }

            @Override
            public void failed(String cause) {
                visits.decrementAndGet();
                caller.failed(cause);
            }
        });
    }

    /** A call that a stand-in may refuse. */
    public interface Caller extends Call {
        void refused(String cause);
    }

    /** Returns whether the server serves, or is about to, without the hints of some stand-in. */
    public boolean isEarly() {
        return early;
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

    /** Returns what must be sent before an early write, if anything. */
    public byte @Nullable [] beforeEarlyWrite(byte[] key) {
        replacements.overwritten(key);
        return store().beforeEarlyWrite(key);
    }

    /** Notes that the server is away, or that another proxy may be leaving hints anywhere. */
    void seenAway(boolean byOthers) {
        attended = true;
        if (byOthers) {
            clear.clear();
        }
    }

    /** Notes that a proxy which had hints is taken for gone. */
    void inherit() {
        inherited = true;
    }

    /** Returns whether there is any work, which there may still be once {@code auto_eject_hosts} is turned off. */
    boolean isNeeded() {
        return !fleet.config().cache() && (fleet.config().failing().ejects() || early || !replacements.isEmpty());
    }

    /**
     * Hands back the hints of the stand-ins that can be reached.
     *
     * @param last whether requests wait, and the server is about to serve
     */
    synchronized void collect(Control owner, boolean last) throws IOException {
        if (last) {
            awaitVisits();
        }
        List<Server> others =
                fleet.servers().stream().filter(other -> !other.equals(server)).toList();
        if (!met) {
            meet(others);
        }
        List<Server> emptied = collectFrom(others, owner);
        if (!last) {
            return;
        }
        clear.addAll(emptied);
        awaited.clear();
        others.stream().filter(other -> !clear.contains(other)).forEach(awaited::add);
        early = !awaited.isEmpty();
        trustedSince = early ? stamp() : 0;
        try {
            marked |= early;
            byte[] mark = early ? earlyMark() : null;
            if (mark != null) {
                owner.call(mark);
            }
            replacements.erase(owner, awaited);
        } catch (Control.Refusal e) {
            report(e.getMessage());
        }
        collectedAt = System.nanoTime();
        startReview();
    }

    /** Serves early from now on, as proxies beyond a split of the network may leave hints on these servers unseen. */
    void suspect(List<Server> unreachable) {
        if (isNeeded() && server.health.isUp()) {
            unreachable.forEach(clear::remove);
            awaited.addAll(unreachable);
            marked = true;
            early = true;
            startReview();
        }
    }

    private void startReview() {
        if (reviewing.compareAndSet(false, true)) {
            fleet.surroundings().later(REVIEW_MILLIS, this::review);
        }
    }

    // Servers that boot together come up in any order, and an earlier proxy may have left hints on any.
    private void meet(List<Server> others) {
        met = true;
        boolean booting = server.health.firstProbe().isDone();
        await(
                others.stream()
                        .map(other -> booting
                                ? other.health.firstContact()
                                : CompletableFuture.anyOf(other.health.firstContact(), other.health.firstProbe()))
                        .toList(),
                booting ? BOOT_MILLIS : PATIENCE_MILLIS);
    }

    // A request is admitted and sent within one task of its loop.
    private void awaitVisits() throws IOException {
        await(
                fleet.surroundings().eachLoop().stream()
                        .map(loop -> CompletableFuture.runAsync(() -> {}, loop))
                        .toList(),
                PATIENCE_MILLIS);
        for (long waited = 0; visits.get() > 0; waited++) {
            if (waited == PATIENCE_MILLIS) {
                throw new IOException("a stand-in has not answered its last requests");
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
    }

    /** Returns those that have no hints left. */
    private List<Server> collectFrom(List<Server> standIns, Control owner) {
        Map<Server, CompletableFuture<byte[]>> answers = new HashMap<>();
        for (Server standIn : standIns) {
            if (standIn.health.isReachable()) {
                answers.put(standIn, ask(standIn, store().askForHints(server.name())));
            }
        }
        await(answers.values(), PATIENCE_MILLIS);
        List<Server> emptied = new ArrayList<>();
        answers.forEach((standIn, answer) -> {
            if (answer.isDone() && !answer.isCompletedExceptionally()) {
                // A replica only shows its primary's hints.
                if (standIn.isReplica() || !store().hasHints(answer.join()) || deliver(standIn, owner)) {
                    emptied.add(standIn);
                }
            }
        });
        return emptied;
    }

    private boolean deliver(Server standIn, Control owner) {
        int outages = standIn.health.outages();
        clear.remove(standIn);
        untidy.add(standIn);
        marked = true;
        try (Control source = Control.open(standIn)) {
            Delivery delivery =
                    new Delivery(source, owner, server.name(), attended, trustedSince, replacements::handed);
            store().deliver(delivery);
            replacements.stuck(delivery.stuck, standIn);
            if (delivery.doubted > 0) {
                LOG.warn(
                        "{} may have been written to since {} stood in, so {} keys were not handed back",
                        server,
                        standIn.name(),
                        delivery.doubted);
            }
            if (delivery.stuck.isEmpty()) {
                return true;
            }
            report(delivery.cause);
        } catch (IOException | RuntimeException e) {
            report(e.getMessage());
        }
        failedAt.put(standIn, outages);
        return false;
    }

    private void report(@Nullable String cause) {
        if (!reported.equals(String.valueOf(cause))) {
            reported = String.valueOf(cause);
            LOG.warn("{} has not had all its keys back from its stand-ins, which keep them: {}", server, cause);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The next review marks it again.
    private synchronized void review() {
        long rest = REVIEW_MILLIS;
        try {
            if (server.health.isUp() && early) {
                byte[] mark = earlyMark();
                if (mark != null) {
                    ask(server, mark);
                }
                rest = collectLate() ? REVIEW_MILLIS : PATIENCE_MILLIS;
            } else if (server.health.isUp() && System.nanoTime() - collectedAt > TIDY_NANOS) {
                tidy();
                reviewing.set(false);
                return;
            }
        } catch (IOException e) {
            LOG.debug("{}: {}", server, e.getMessage());
            rest = PATIENCE_MILLIS;
        }
        if (!server.health.isClosed()) {
            fleet.surroundings().later(rest, this::review);
        }
    }

    private byte @Nullable [] earlyMark() {
        return server.isReplica() ? null : store().earlyMark();
    }

    private CompletableFuture<byte[]> ask(Server other, byte[] request) {
        Loop loop = fleet.surroundings().eachLoop().get(0);
        return CompletableFuture.completedFuture(request)
                .thenComposeAsync(any -> other.links(loop).shared(false).ask(request), loop);
    }

    /** Returns false if it failed. */
    private boolean collectLate() throws IOException {
        List<Server> back =
                awaited.stream().filter(other -> other.health.isUp()).toList();
        if (!back.isEmpty()) {
            try (Control owner = Control.open(server)) {
                clear.addAll(collectFrom(back, owner));
            } finally {
                back.forEach(other -> failedAt.put(other, other.health.outages()));
            }
            collectedAt = System.nanoTime();
        }
        awaited.removeIf(other -> clear.contains(other) || other.health.isClosed());
        replacements.keepAway(awaited);
        early = !awaited.isEmpty();
        return clear.containsAll(back);
    }

    private void tidy() throws IOException {
        for (Server standIn : List.copyOf(untidy)) {
            if (standIn.health.isUp()) {
                try (Control control = Control.open(standIn)) {
                    store().tidyStandIn(control, server.name());
                }
            }
            untidy.remove(standIn);
        }
        if (!server.isReplica() && (marked || inherited)) {
            try (Control owner = Control.open(server)) {
                store().tidyOwner(owner, inherited);
            } catch (Control.Refusal e) {
                LOG.debug("{}: {}", server, e.getMessage());
            }
        }
        marked = false;
        inherited = false;
        trustedSince = 0;
        reported = "";
    }

    private static void await(Collection<? extends CompletableFuture<?>> futures, long millis) {
        CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new))
                .handle((all, failure) -> true)
                .completeOnTimeout(false, millis, TimeUnit.MILLISECONDS)
                .join();
    }

    private HintStore store() {
        return fleet.dialect().hints();
    }
}
