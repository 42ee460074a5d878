package dev.ringway.proxy.server;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings one server the hints of its {@link Handoff}. It copies them while the stand-ins go on serving, copies the rest
 * while requests wait, and removes them only once the server serves. Thread-safe, and it blocks.
 */
final class Handback {
    private static final Logger LOG = LoggerFactory.getLogger(Handback.class);
    private static final long PATIENCE_MILLIS = 1000;
    private static final long BOOT_MILLIS = 3000;
    private static final long REVIEW_MILLIS = 50;
    // By then the board has been read, and has shown any other proxy that still has hints to hand back.
    private static final long TIDY_NANOS = TimeUnit.SECONDS.toNanos(1);
    // Until then, a stand-in that syncs once a second could come back with the hints.
    private static final long SYNC_NANOS = TimeUnit.MILLISECONDS.toNanos(1500);
    private static final long CLEAN_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long ATTEND_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final Server server;
    private final Fleet fleet;
    private final Handoff handoff;
    private final AtomicBoolean reviewing = new AtomicBoolean();
    private final AtomicBoolean unseenHints = new AtomicBoolean(true);
    private final Set<Server> untidy = new HashSet<>();
    private volatile boolean attended;
    private volatile boolean remember;
    // An earlier proxy may have left its records on the server.
    private volatile boolean marked = true;
    private volatile long attendAt = System.nanoTime();
    private long tidyAt;
    private boolean met;
    private String reported = "";

    Handback(Server server) {
        this.server = server;
        fleet = server.fleet;
        handoff = server.handoff;
    }

    /** Returns whether there is any work, which there may still be once {@code auto_eject_hosts} is turned off. */
    boolean isNeeded() {
        return !fleet.config().cache()
                && (fleet.config().failing().ejects() || handoff.early || !handoff.replacements.isEmpty());
    }

    /** Finds out whether the server can stand in for others. */
    void examine(Control control) throws IOException {
        String objection = isNeeded() && !control.identity().replica()
                ? store().objection(control).orElse(null)
                : null;
        if (objection != null && handoff.canStandIn()) {
            LOG.warn("{} cannot stand in for another server: {}", server, objection);
        }
        handoff.objection = objection;
    }

    /** Notes that the server is away, and now and then tells its stand-ins that a proxy knows. */
    @SuppressWarnings("FutureReturnValueIgnored") // It is told again.
    void attend() {
        attended = true;
        unseenHints.set(true);
        byte[] request = isNeeded() && System.nanoTime() - attendAt >= 0 ? store().attend(handoff.owner()) : null;
        if (request != null) {
            attendAt = System.nanoTime() + ATTEND_NANOS;
            others().stream().filter(other -> other.health.isUp()).forEach(other -> other.ask(request));
        }
    }

    /** Notes that other proxies may have left hints anywhere. {@code ended} says that they have stopped. */
    void heed(boolean ended) {
        attended = true;
        handoff.clear.clear();
        if (ended) {
            unseenHints.set(true);
        }
    }

    /** Notes that a proxy which had hints is taken for gone. */
    void inherit() {
        remember = true;
        unseenHints.set(true);
    }

    /** Serves early from now on, as these servers may have or get hints unseen. */
    void suspect(List<Server> standIns) {
        if (isNeeded() && server.health.isUp()) {
            standIns.forEach(handoff.clear::remove);
            handoff.awaited.addAll(standIns);
            marked = true;
            handoff.early = true;
            startReview();
        }
    }

    /**
     * Copies the hints of the stand-ins that can be reached.
     *
     * @param gated whether requests wait, so that this proxy leaves no more hints
     */
    synchronized void collect(Control owner, boolean gated) throws IOException {
        if (gated) {
            handoff.awaitVisits();
        }
        List<Server> others = others();
        if (!met) {
            meet(others);
        }
        boolean last = gated && !server.health.claims().any();
        boolean overflowed = handoff.replacements.takeOverflow();
        boolean whole = unseenHints.getAndSet(false) || overflowed;
        List<Server> emptied = collectFrom(others, owner, whole, gated, last);
        if (!gated) {
            return;
        }
        handoff.clear.addAll(emptied);
        handoff.awaited.clear();
        others.stream().filter(other -> !handoff.clear.contains(other)).forEach(handoff.awaited::add);
        handoff.early = !handoff.awaited.isEmpty();
        marked |= handoff.early;
        for (Server standIn : others) {
            eraseReplaced(owner, standIn);
        }
        handoff.replacements.clear();
        handoff.replacements.keepAway(handoff.awaited);
        if (last) {
            owner.callAll(earlyMarks());
            handoff.earlySince = handoff.early ? Handoff.stamp() : 0;
            noteHanded(owner);
            startReview();
        }
    }

    private void noteHanded(Control owner) throws IOException {
        Map<String, Long> spent = new HashMap<>(handoff.spent);
        spent.putAll(store().lastHanded(owner));
        handoff.spent = spent;
        tidyAt = System.nanoTime() + TIDY_NANOS;
        if (untidy.stream().anyMatch(standIn -> !handoff.failedAt.containsKey(standIn))) {
            handoff.cleanBy = tidyAt + CLEAN_NANOS;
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

    /** Returns those that have nothing left to hand back. */
    private List<Server> collectFrom(List<Server> standIns, Control owner, boolean whole, boolean gated, boolean last)
            throws IOException {
        Map<Server, CompletableFuture<byte[]>> answers = new HashMap<>();
        for (Server standIn : standIns) {
            if (standIn.health.isReachable()) {
                answers.put(standIn, standIn.ask(store().askForHints(handoff.owner())));
            }
        }
        await(answers.values(), PATIENCE_MILLIS);
        List<Server> emptied = new ArrayList<>();
        for (Server standIn : standIns) {
            CompletableFuture<byte[]> answer = answers.get(standIn);
            // In a pool of replicas, they are the hints of the primaries' pool.
            if (answer != null
                    && answer.isDone()
                    && !answer.isCompletedExceptionally()
                    && ((standIn.isReplica() && owner.identity().replica())
                            || !store().hasHints(answer.join())
                            || deliver(standIn, owner, whole, gated, last))) {
                emptied.add(standIn);
            } else if (!handoff.clear.contains(standIn)) {
                unseenHints.set(true);
            }
        }
        return emptied;
    }

    private boolean deliver(Server standIn, Control owner, boolean whole, boolean gated, boolean last)
            throws IOException {
        int outages = standIn.health.outages();
        handoff.clear.remove(standIn);
        untidy.add(standIn);
        marked = true;
        Delivery.Knowledge known = new Delivery.Knowledge(
                attended,
                handoff.earlySince,
                handoff.spent.getOrDefault(standIn.name(), 0L),
                whole,
                gated,
                last,
                handoff.replacements.openOn(standIn));
        try (Control source = Control.open(standIn)) {
            Delivery delivery = new Delivery(source, standIn.name(), owner, handoff.owner(), known);
            store().deliver(delivery);
            handoff.replacements.delivered(delivery, standIn);
            if (delivery.doubted > 0) {
                LOG.warn(
                        "{} may have newer values of {} keys or cannot read them, so they stay on its stand-in {}",
                        server,
                        delivery.doubted,
                        standIn.name());
            }
            if (delivery.stuck.isEmpty()) {
                handoff.failedAt.remove(standIn);
                return true;
            }
            report(delivery.cause);
        } catch (IOException | RuntimeException e) {
            if (owner.isBroken()) {
                unseenHints.set(true);
                throw e;
            }
            report(e.getMessage());
        }
        handoff.failedAt.put(standIn, outages);
        return false;
    }

    // The old values of keys whose hints are late or lost.
    private void eraseReplaced(Control owner, Server standIn) throws IOException {
        Map<String, Long> stamps = handoff.replacements.openOn(standIn);
        if (stamps.isEmpty()) {
            return;
        }
        boolean late = handoff.awaits(standIn);
        if (late) {
            handoff.replacements.markAway(stamps.keySet(), standIn);
        }
        try {
            store().erase(owner, standIn.name(), stamps, !late);
        } catch (Control.Refusal e) {
            if (!late) {
                throw e;
            }
            report(e.getMessage());
        }
    }

    private void report(@Nullable String cause) {
        if (!reported.equals(String.valueOf(cause))) {
            reported = String.valueOf(cause);
            LOG.warn("{} has not had all its keys back from its stand-ins, which keep them: {}", server, cause);
        }
    }

    private List<byte[]> earlyMarks() {
        List<byte[]> marks = new ArrayList<>();
        for (Server standIn : handoff.awaited) {
            byte[] mark = store().earlyMark(standIn.name());
            if (mark != null) {
                marks.add(mark);
            }
        }
        return marks;
    }

    private void startReview() {
        if (reviewing.compareAndSet(false, true)) {
            fleet.surroundings().later(REVIEW_MILLIS, this::review);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The next review marks it again.
    private synchronized void review() {
        long rest = REVIEW_MILLIS;
        try {
            if (server.health.isUp() && handoff.early) {
                earlyMarks().forEach(server::ask);
                rest = collectLate() ? REVIEW_MILLIS : PATIENCE_MILLIS;
            }
            if (server.health.isUp() && System.nanoTime() - tidyAt > 0 && tidy()) {
                reviewing.set(false);
                if (handoff.early) {
                    startReview(); // It has been suspected meanwhile.
                }
                return;
            }
        } catch (IOException | RuntimeException e) {
            LOG.debug("{}: {}", server, e.getMessage());
            rest = PATIENCE_MILLIS;
        }
        if (!server.health.isClosed()) {
            fleet.surroundings().later(rest, this::review);
        }
    }

    /** Returns false if it failed. */
    private boolean collectLate() throws IOException {
        List<Server> back =
                handoff.awaited.stream().filter(other -> other.health.isUp()).toList();
        if (!back.isEmpty()) {
            try (Control owner = Control.open(server)) {
                List<Server> emptied = collectFrom(back, owner, true, true, true);
                noteHanded(owner);
                handoff.clear.addAll(emptied);
            } finally {
                back.stream()
                        .filter(other -> !handoff.clear.contains(other))
                        .forEach(other -> handoff.failedAt.put(other, other.health.outages()));
            }
        }
        handoff.awaited.removeIf(other -> handoff.clear.contains(other) || other.health.isClosed());
        handoff.replacements.keepAway(handoff.awaited);
        handoff.early = !handoff.awaited.isEmpty();
        return handoff.clear.containsAll(back);
    }

    /** Returns whether nothing is left to do. */
    private boolean tidy() throws IOException {
        List<Server> ready = untidy.stream()
                .filter(standIn -> !handoff.awaits(standIn) && standIn.health.isUp())
                .toList();
        for (Server standIn : ready) {
            try (Control source = Control.open(standIn);
                    Control owner = Control.open(server)) {
                Delivery spent = new Delivery(source, standIn.name(), owner, handoff.owner(), Delivery.Knowledge.NONE);
                if (store().tidyStandIn(spent, handoff.spent.getOrDefault(standIn.name(), 0L))) {
                    remember = true;
                }
            }
            untidy.remove(standIn);
            tidyAt = System.nanoTime() + SYNC_NANOS;
        }
        untidy.removeIf(standIn -> standIn.health.isClosed());
        handoff.cleanBy = System.nanoTime();
        if (!ready.isEmpty() || !untidy.isEmpty() || handoff.early) {
            return false;
        }
        if (!server.isReplica() && (marked || remember)) {
            try (Control owner = Control.open(server)) {
                store().tidyOwner(owner, others().stream().map(Server::name).toList(), remember);
            } catch (Control.Refusal e) {
                LOG.debug("{}: {}", server, e.getMessage());
            }
        }
        marked = false;
        remember = false;
        attended = false;
        handoff.earlySince = 0;
        reported = "";
        return true;
    }

    private List<Server> others() {
        return fleet.servers().stream().filter(other -> !other.equals(server)).toList();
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
