package dev.ringway.replication.coordinator;

import dev.ringway.replication.peer.Clock;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the time that tasks take of one turn, so that heartbeats go out, and shares it among clients.
 *
 * <p>A client that has used its share of time or bytes is <em>paused</em>: its tasks go to the back of their slots' queues.
 * One paused client resumes in each turn, once every slot that was ready when it paused has had a go.
 */
final class TurnBudget {
    private static final long TURN_NANOS = 50_000_000;
    private static final long SHARE_NANOS = 40_000_000;
    private static final long SHARE_BYTES = 4 << 20;

    // A task that had to wait for the replicas held up its slot for a round trip.
    private static final long WAIT_NANOS = SHARE_NANOS / 16;

    // Tasks below both are not put on an account, which keeps the usual ones clear of any lookup.
    private static final long SMALL_NANOS = 200_000;
    private static final long SMALL_BYTES = 4 << 10;

    private static final long HALF_LIFE_MILLIS = 1000;
    private static final long LONGEST_DRAIN_MILLIS = 3000;

    private final Clock clock;
    private final LongSupplier stopwatch;
    private final Map<Long, Account> accounts = new HashMap<>();
    private final Queue<Account> paused = new ArrayDeque<>();
    private long turnBegan;
    private long chargedUntil;
    private long halvedAt;
    private long bulkResumedAt;

    TurnBudget(Clock clock, LongSupplier stopwatch) {
        this.clock = clock;
        this.stopwatch = stopwatch;
    }

    void beginTurn() {
        turnBegan = stopwatch.getAsLong();
        chargedUntil = turnBegan;
        if (clock.now() - halvedAt >= HALF_LIFE_MILLIS) {
            halvedAt = clock.now();
            accounts.values().removeIf(Account::halve);
        }
    }

    /** Returns whether the turn had time left at the last charge. */
    boolean hasTime() {
        return chargedUntil - turnBegan < TURN_NANOS;
    }

    /** Returns whether the work since the last charge has taken a whole share. */
    boolean hasRunLong() {
        return stopwatch.getAsLong() - chargedUntil >= SHARE_NANOS;
    }

    /** Charges the job's client with the time since the last charge, and bytes to send. Returns whether it is paused. */
    boolean charge(Job job, long written, long replied) {
        long bytes = written + replied;
        long now = stopwatch.getAsLong();
        long nanos = now - chargedUntil + (job.waited && job.tenure != null ? WAIT_NANOS : 0);
        chargedUntil = now;
        if (nanos < SMALL_NANOS && bytes < SMALL_BYTES) {
            return false;
        }
        Account account = accounts.computeIfAbsent(job.client, Account::new);
        account.nanos += nanos;
        account.bytes += bytes;
        account.writes |= written >= SMALL_BYTES;
        if (account.waiting == null && (account.nanos >= SHARE_NANOS || account.bytes >= SHARE_BYTES)) {
            account.waiting = new LinkedHashSet<>();
            account.round = job.slot.context().agenda().endOfRound();
            account.pausedAt = clock.now();
            paused.add(account);
        }
        return account.waiting != null;
    }

    /** Pauses the job's client until there is room for a large write. */
    void awaitRoom(Job job) {
        charge(job, SHARE_BYTES, 0);
    }

    /** Returns whether the job's client is paused, and if so, wakes the job's slot when it resumes. */
    boolean defers(Job job) {
        Account account = paused.isEmpty() ? null : accounts.get(job.client);
        if (account == null || account.waiting == null) {
            return false;
        }
        account.waiting.add(job.slot);
        job.deferred = true;
        return true;
    }

    /**
     * Resumes the client that has waited longest, of those that may. One that was paused for its bytes waits a while
     * for them to drain, since others' messages would queue behind more of them.
     *
     * @param drained says whether there is room for a large write, or if given false, for a large reply
     * @return whether there was one
     */
    boolean resumeOne(long slotsAdvanced, Predicate<Boolean> drained) {
        for (Iterator<Account> all = paused.iterator(); all.hasNext(); ) {
            Account account = all.next();
            boolean bulk = account.bytes >= SHARE_BYTES;
            boolean overdue = clock.now() - Math.max(account.pausedAt, bulkResumedAt) >= LONGEST_DRAIN_MILLIS;
            if (account.round <= slotsAdvanced && (!bulk || overdue || drained.test(account.writes))) {
                bulkResumedAt = bulk ? clock.now() : bulkResumedAt;
                all.remove();
                accounts.remove(account.client);
                Objects.requireNonNull(account.waiting).forEach(Slot::wake);
                return true;
            }
        }
        return false;
    }

    private static final class Account {
        final long client;
        long nanos;
        long bytes;
        long round;
        long pausedAt;
        boolean writes;

        /** The slots in which it has tasks, while it is paused. */
        @Nullable
        Set<Slot> waiting;

        Account(long client) {
            this.client = client;
        }

        /** Returns whether nothing worth keeping is left. */
        boolean halve() {
            if (waiting != null) {
                return false;
            }
            nanos /= 2;
            bytes /= 2;
            return nanos < SMALL_NANOS && bytes < SMALL_BYTES;
        }
    }
}
