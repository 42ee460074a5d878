package dev.ringway.proxy.server;

import dev.ringway.net.transport.Dialer;
import dev.ringway.proxy.notice.Entry;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Probes a server that is down until it answers, lets old connections end, pays its debt, and so brings it back. */
public final class Recovery implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);
    private static final long FIRST_REST_MILLIS = 20;
    private static final long DRAIN_MILLIS = 3000;
    // Writes that go on meanwhile make new debt. After this many rounds they wait, so that it ends.
    private static final int OPEN_ROUNDS = 2;
    private static final long WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final int PATIENT_WAITS = 100;

    private final Server server;
    private final Health health;
    private long rest = FIRST_REST_MILLIS;

    Recovery(Server server) {
        this.server = server;
        health = server.health;
    }

    /** Looks a server's name up again, which may block, and takes it through a recovery if it has moved. */
    public static void followName(Server server) {
        Dialer known = server.dialer;
        try {
            if (known != null && server.health.isUp()) {
                Dialer found = Control.locate(server);
                if (found.resolved().equals(known.resolved())) {
                    server.dialer = found; // With the TLS settings of today's config.
                } else {
                    server.health.fail("its name has a new address", false);
                }
            }
        } catch (IOException e) {
            LOG.debug("{}: {}", server, e.getMessage());
        }
    }

    @Override
    public void run() {
        if (health.isClosed()) {
            return;
        }
        CompletableFuture<?> retired = server.retireLinks();
        try (Control control = Control.open(server)) {
            drain(retired);
            recognise(control);
            health.reached();
            if (bringBack(control)) {
                server.ping();
                return;
            }
            health.followOthers();
        } catch (IOException | RuntimeException e) {
            // Whatever went wrong, giving up would leave the server down, and its requests waiting, for good.
            health.probeFailed(String.valueOf(e.getMessage()), !(e instanceof Control.Refusal));
        }
        rest = Math.min(2 * rest, server.fleet.config().failing().retryTimeout());
        server.fleet.surroundings().later(rest, this);
    }

    /** Returns false if another proxy cannot reach the server. */
    private boolean bringBack(Control control) throws IOException {
        Set<Entry> madeGood = new HashSet<>();
        for (int rounds = 0, waits = 0; !health.isClosed() && !health.claims().away(); ) {
            List<Entry> abandoned = health.claims().abandoned();
            boolean inherits = madeGood.addAll(abandoned);
            if (inherits) {
                health.oweAllItsRanges();
                rounds = 0;
            }
            Debt debt = health.takeDebt(rounds++ >= OPEN_ROUNDS);
            if (debt != null) {
                pay(debt, control);
                if (inherits) {
                    server.fleet.board().settle(abandoned);
                }
            } else if (health.tryToReturn(waits++ < PATIENT_WAITS)) {
                return true;
            } else {
                LockSupport.parkNanos(WAIT_NANOS);
            }
        }
        return false;
    }

    // A server that has answered for this long has read whatever reached it on the old connections.
    private void drain(CompletableFuture<?> retired) throws IOException {
        try {
            try {
                retired.get(DRAIN_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                server.abortLinks();
                retired.get();
                throw new IOException("its old connections did not end", e);
            }
        } catch (InterruptedException | ExecutionException e) {
            throw new InterruptedIOException("the proxy is stopping");
        }
    }

    // A restart from a snapshot, or another machine behind the name, brings back values that were overwritten.
    private void recognise(Control control) {
        Dialer known = server.dialer;
        boolean same = known == null
                || (control.identity().isEmpty()
                        ? known.resolved().equals(control.dialer.resolved())
                        : control.identity().equals(server.identity));
        String database = control.database();
        if (!server.fleet.config().cache() && database != null) {
            server.fleet.surroundings().keptDatabases.add(database);
        } else if (!same) {
            health.oweAllItsRanges();
        }
        server.identity = control.identity();
        server.dialer = control.dialer;
    }

    private void pay(Debt debt, Control control) throws IOException {
        try {
            Predicate<byte[]> doomed = debt.doomed();
            if (doomed != null) {
                LOG.info("{}: deleting keys that may be stale, before it serves", server);
                control.sweep(new Sweep(doomed, 0, () -> !health.isClosed()));
            }
            control.delete(debt.keys(), null);
        } catch (IOException | RuntimeException e) {
            health.restore(debt);
            throw e;
        }
    }
}
