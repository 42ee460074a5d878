package dev.ringway.proxy.server;

import dev.ringway.net.transport.Dialer;
import dev.ringway.net.transport.Loop;
import dev.ringway.proxy.notice.Entry;
import dev.ringway.proxy.notice.Notice;
import dev.ringway.proxy.notice.Sightings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where the proxies of a pool leave notices for each other: one key on each of the first few servers that are up. They
 * share nothing else when they run from a config file. Thread-safe; its work is done on the first loop.
 *
 * <p>No proxy acknowledges a write that a server has missed until its {@link Notice} of that server is in force, and no
 * proxy serves from a server while a notice of it stands. So it does not matter which of them can reach it, which takes
 * it back first, or whether the one that wrote is still there.
 */
@SuppressWarnings("FutureReturnValueIgnored") // What fails is tried again in a later round.
public final class Board {
    private static final Logger LOG = LoggerFactory.getLogger(Board.class);
    private static final int WITNESSES = 3;
    private static final long LOOK_PATIENCE_MILLIS = 3000;

    private final Fleet fleet;
    private final Loop loop;
    private final Map<String, Notice> own = new HashMap<>();
    private final Sightings others = new Sightings();
    private volatile boolean changing;
    private volatile boolean watching;
    private volatile boolean closed;
    private volatile long readAt = System.nanoTime();
    private long ticks;
    private boolean warned;

    Board(Fleet fleet) {
        this.fleet = fleet;
        loop = fleet.surroundings().eachLoop().get(0);
    }

    /** Starts to read, whenever there can be notices. */
    public void start() {
        loop.execute(this::tick);
    }

    /** Says whether a change is under way, in which a write may owe a deletion to a second server. */
    public void setChanging(boolean changing) {
        this.changing = changing;
    }

    /** Returns false if a notice may have come into force unseen, as when this proxy has been paused. */
    public boolean isCurrent() {
        return !watching || System.nanoTime() - readAt < Notice.SEEN_NANOS;
    }

    /** Posts a notice, and renews it until it is withdrawn. */
    public Notice post(String subject, Supplier<Entry.Kind> kind, @Nullable Notice replaced) {
        Notice notice = new Notice(UUID.randomUUID().toString().replace("-", ""), subject, kind, replaced);
        loop.execute(() -> own.put(notice.id(), notice));
        update(notice);
        return notice;
    }

    /** Makes a change of a notice known at once. */
    public void update(Notice notice) {
        loop.execute(() -> write(notice));
    }

    /** Ends notices that were abandoned, and have been made good. */
    void settle(List<Entry> abandoned) {
        loop.execute(() -> abandoned.forEach(entry -> end(entry.settled())));
    }

    /** Reads the notices now, and gives those of the other proxies that run. */
    public CompletableFuture<List<Entry>> look() {
        return fleet.config().cache() || fleet.config().failing().ejects()
                ? CompletableFuture.completedFuture(LOOK_PATIENCE_MILLIS)
                        .thenComposeAsync(this::read, loop)
                        .thenApply(answered -> others.live().toList())
                : CompletableFuture.completedFuture(List.of());
    }

    private void tick() {
        if (closed) {
            return;
        }
        if (ticks++ % 2 == 0) {
            List.copyOf(own.values()).forEach(this::write);
        }
        if (fleet.config().failing().ejects() || changing || !own.isEmpty() || !others.isQuiet()) {
            watching = true;
            read(Sightings.ROUND_MILLIS).thenAccept(this::endRound);
        } else {
            watching = false;
            readAt = System.nanoTime();
        }
        loop.schedule(Sightings.ROUND_MILLIS, this::tick);
    }

    private void endRound(boolean answered) {
        if (answered && !others.isQuiet()) {
            others.endRound(this::matters);
            others.abandoned()
                    .filter(entry -> entry.kind() == Entry.Kind.CUT_OFF)
                    .toList()
                    .forEach(entry -> end(entry.settled()));
            tellServers();
        }
    }

    /** Gives whether any server answered. One that is silent must not hold up the requests for all others. */
    private CompletableFuture<Boolean> read(long patienceMillis) {
        long began = System.nanoTime();
        List<CompletableFuture<Boolean>> reads =
                witnesses().stream().map(this::readAt).toList();
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        Runnable cancel = loop.schedule(patienceMillis, () -> over.complete(true));
        allOf(reads).thenRun(() -> over.complete(true));
        return over.thenApply(any -> {
            cancel.run();
            readAt = began - readAt > 0 ? began : readAt;
            return reads.stream().anyMatch(read -> read.getNow(false));
        });
    }

    private CompletableFuture<Boolean> readAt(Server witness) {
        return fleet.dialect()
                .notices()
                .read(asker(witness))
                .thenApply(entries -> {
                    take(witness, entries);
                    return true;
                })
                .exceptionally(failure -> false);
    }

    private void take(Server witness, List<Entry> entries) {
        List<String> over = new ArrayList<>();
        for (Entry entry : entries) {
            Notice notice = own.get(entry.id());
            if (notice != null && entry.kind() == Entry.Kind.SETTLED) {
                notice.lapse();
            } else if (notice == null && matters(entry) && others.see(entry)) {
                over.add(entry.id());
            }
        }
        if (!over.isEmpty()) {
            fleet.dialect().notices().erase(asker(witness), over);
        }
        if (!entries.isEmpty()) {
            tellServers();
        }
    }

    private boolean matters(Entry entry) {
        return entry.kind() == Entry.Kind.CUT_OFF
                || entry.kind() == Entry.Kind.SETTLED
                || fleet.servers().stream().anyMatch(server -> server.subject.equals(entry.subject()));
    }

    private void tellServers() {
        fleet.servers().forEach(server -> server.health.heed(others.about(server.subject)));
    }

    private void write(Notice notice) {
        if (!own.containsKey(notice.id())) {
            return;
        }
        Entry entry = notice.next();
        if (entry.kind() == Entry.Kind.SETTLED) {
            own.remove(notice.id());
            end(entry);
            return;
        }
        long sent = System.nanoTime();
        List<CompletableFuture<?>> writes = new ArrayList<>();
        for (Server witness : witnesses()) {
            writes.add(fleet.dialect()
                    .notices()
                    .write(asker(witness), entry)
                    .thenRun(() -> notice.stored(sent, System.nanoTime())));
        }
        allOf(writes).whenComplete((all, failure) -> {
            notice.refused();
            if (failure != null && notice.status(sent) == Notice.Status.REFUSED && !warned && !closed) {
                warned = true;
                LOG.warn(
                        "{}: no server stores the key {}, so none can stand in for another: {}",
                        fleet.config().name(),
                        Entry.KEY,
                        Dialer.explain(failure));
            }
        });
    }

    private CompletableFuture<?> end(Entry settled) {
        others.see(settled);
        List<CompletableFuture<?>> writes = new ArrayList<>();
        witnesses().forEach(witness -> writes.add(fleet.dialect().notices().write(asker(witness), settled)));
        tellServers();
        return allOf(writes);
    }

    private static CompletableFuture<?> allOf(List<? extends CompletableFuture<?>> futures) {
        return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
    }

    private List<Server> witnesses() {
        return fleet.servers().stream()
                .filter(server -> !closed && server.health.isUp())
                .limit(WITNESSES)
                .toList();
    }

    private NoticeStore.Asker asker(Server witness) {
        return request -> witness.health.isUp()
                ? witness.links(loop).shared(false).ask(request)
                : CompletableFuture.failedFuture(new IOException(witness.health.cause()));
    }

    /** Ends this proxy's notices, once it has no requests in flight. Never fails. */
    CompletableFuture<Void> withdrawAll() {
        return CompletableFuture.completedFuture(own)
                .thenComposeAsync(
                        notices -> {
                            List<Notice> all = List.copyOf(notices.values());
                            notices.clear();
                            all.forEach(Notice::withdraw);
                            return allOf(all.stream()
                                    .map(notice -> end(notice.next()))
                                    .toList());
                        },
                        loop)
                .handle((answered, failure) -> null);
    }

    /** Leaves its notices standing, so that the next proxy cleans what this one could not. */
    void close() {
        closed = true;
    }
}
