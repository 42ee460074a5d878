package dev.ringway.proxy.notice;

import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One of this proxy's own notices. Thread-safe. Times are those of {@link System#nanoTime}.
 *
 * <p>It may be relied on from {@link #SEEN_NANOS} after it was first stored, by when every proxy that serves has read
 * it. It lapses for good {@link #LIFE_NANOS} after its last renewal, before any of them takes it for abandoned.
 */
public final class Notice {
    public static final long SEEN_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    public static final long LIFE_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** Where it stands. */
    public enum Status {
        COMING,
        IN_FORCE,
        /** No server has taken it so far. */
        REFUSED,
        LAPSED,
        WITHDRAWN
    }

    private final String id;
    private final String subject;
    private final Supplier<Entry.Kind> kind;
    private @Nullable Notice replaced;
    private long beat;
    private boolean stored;
    private boolean refused;
    private boolean lapsed;
    private boolean withdrawn;
    private long firstStored;
    private long renewed;

    /** {@code replaced} has lapsed, and is withdrawn once this one stands in its place. */
    public Notice(String id, String subject, Supplier<Entry.Kind> kind, @Nullable Notice replaced) {
        this.id = id;
        this.subject = subject;
        this.kind = kind;
        this.replaced = replaced;
    }

    public String id() {
        return id;
    }

    public synchronized Status status(long now) {
        if (withdrawn) {
            return Status.WITHDRAWN;
        }
        if (!stored) {
            return refused ? Status.REFUSED : Status.COMING;
        }
        lapsed |= now - renewed > LIFE_NANOS;
        return lapsed ? Status.LAPSED : now - firstStored < SEEN_NANOS ? Status.COMING : Status.IN_FORCE;
    }

    /** Returns whether less than a notice's life has passed without it, at any time from {@code start} on. */
    public synchronized boolean covers(long start, long now) {
        return (stored ? firstStored : now) - start < LIFE_NANOS && status(now) != Status.LAPSED;
    }

    /** Returns the entry that posts it, renews it or, once it is withdrawn, ends it. */
    public synchronized Entry next() {
        Entry entry = new Entry(id, kind.get(), ++beat, subject);
        return withdrawn ? entry.settled() : entry;
    }

    /** Notes that a server has taken an entry that was sent at {@code sent}. */
    public synchronized void stored(long sent, long now) {
        lapsed |= stored && now - renewed > LIFE_NANOS;
        renewed = stored && renewed - sent > 0 ? renewed : sent;
        firstStored = stored ? firstStored : now;
        stored = true;
        dropReplaced();
    }

    public synchronized void refused() {
        refused = true;
    }

    /** Notes that another proxy has taken it for abandoned. */
    public synchronized void lapse() {
        lapsed = true;
    }

    public synchronized void withdraw() {
        withdrawn = true;
        dropReplaced();
    }

    private void dropReplaced() {
        if (replaced != null) {
            replaced.withdraw();
            replaced = null;
        }
    }
}
