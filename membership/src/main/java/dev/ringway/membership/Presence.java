package dev.ringway.membership;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.cluster.Registration;
import dev.ringway.formats.map.RegistrationJson;
import dev.ringway.membership.home.Home;
import dev.ringway.membership.home.HomeException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Keeps one process registered, and knows by its own clock for how long the home must still count it. */
final class Presence implements AutoCloseable {
    static final long ABSENT = 0;

    private static final Duration WITHOUT_LEASE = Duration.ofSeconds(1);
    private static final Duration BETWEEN_TRIES = Duration.ofMillis(100);
    private static final int RENEWALS_PER_LEASE = 6;

    private final Home home;
    private final Runnable onNewTenure;
    private final Object editing = new Object();
    private final Loop loop = new Loop("register this process", this::keep);
    private volatile Registration wanted;
    private volatile Tenure tenure = Tenure.NONE;
    private Home.@Nullable Seat seat;
    private @Nullable Registration published;
    private long tenures;
    private boolean closed;

    /** A stretch of time during which the process was surely registered. */
    private record Tenure(long number, boolean expires, long endNanos) {
        static final Tenure NONE = new Tenure(ABSENT, false, 0);

        long numberNow() {
            return expires && System.nanoTime() - endNanos >= 0 ? ABSENT : number;
        }
    }

    Presence(Home home, Registration registration, Runnable onNewTenure) {
        this.home = home;
        this.onNewTenure = onNewTenure;
        wanted = registration;
    }

    /** Registers, or throws. It waits one lease for the name, which a process that has just died may still hold. */
    synchronized void enter() {
        long started = System.nanoTime();
        while (!trySeat()) {
            Duration patience = home.lease()
                    .orElse(Duration.ZERO)
                    .multipliedBy(3)
                    .dividedBy(2)
                    .plus(WITHOUT_LEASE);
            if (System.nanoTime() - started > patience.toNanos()) {
                throw taken();
            }
            LockSupport.parkNanos(BETWEEN_TRIES.toNanos());
        }
    }

    void keepUp() {
        loop.start();
    }

    /** Returns a number that stays the same for as long as the process is surely registered, or {@link #ABSENT}. */
    long tenure() {
        return tenure.numberNow();
    }

    /** Returns how long the tenure lasts without another renewal. */
    Duration remaining() {
        Tenure now = tenure;
        return now.expires ? Duration.ofNanos(now.endNanos - System.nanoTime()) : Loop.UNTIL_WOKEN;
    }

    void update(UnaryOperator<Registration> edit) {
        synchronized (editing) {
            Registration edited = edit.apply(wanted);
            if (!edited.equals(wanted)) {
                wanted = edited;
                loop.wake();
            }
        }
    }

    private synchronized Duration keep() {
        if (closed) {
            return Loop.UNTIL_WOKEN;
        }
        if (seat != null && !refresh(seat)) {
            tenure = Tenure.NONE;
            onNewTenure.run();
            seat.close();
            seat = null;
        }
        if (seat == null && !trySeat()) {
            throw taken();
        }
        return home.lease().map(lease -> lease.dividedBy(RENEWALS_PER_LEASE)).orElse(WITHOUT_LEASE);
    }

    private boolean refresh(Home.Seat held) {
        long asked = System.nanoTime();
        if (!held.renew()) {
            return false;
        }
        extendFrom(asked);
        Registration latest = wanted;
        if (!latest.equals(published)) {
            published = null; // Unknown, should the call fail.
            if (!held.publish(RegistrationJson.toBytes(latest))) {
                return false;
            }
            published = latest;
        }
        return true;
    }

    private boolean trySeat() {
        long asked = System.nanoTime();
        Registration latest = wanted;
        String key = UUID.nameUUIDFromBytes(latest.name().getBytes(UTF_8)).toString();
        seat = home.register(key, RegistrationJson.toBytes(latest)).orElse(null);
        if (seat != null) {
            published = latest;
            extendFrom(asked);
        }
        return seat != null;
    }

    // The last third of the lease is left for work in flight to end, and for clocks that run at different rates.
    private void extendFrom(long askedNanos) {
        Optional<Duration> lease = home.lease();
        long running = tenure.numberNow();
        tenure = new Tenure(
                running == ABSENT ? ++tenures : running,
                lease.isPresent(),
                askedNanos + lease.orElse(Duration.ZERO).toNanos() * 2 / 3);
        if (running == ABSENT) {
            onNewTenure.run();
        }
    }

    private HomeException taken() {
        return HomeException.refused(home.where(), "another running process is registered as " + wanted.name(), null);
    }

    @Override
    public synchronized void close() {
        closed = true;
        loop.close();
        tenure = Tenure.NONE;
        if (seat != null) {
            seat.close();
            seat = null;
        }
    }
}
