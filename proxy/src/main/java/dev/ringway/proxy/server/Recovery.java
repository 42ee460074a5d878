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
    private boolean saidSweeping;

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
                server.rollbacks.look(true);
                return;
            }
            health.followOthers();
        } catch (IOException | RuntimeException e) {
            // Whatever went wrong, giving up would leave the server down, and its requests waiting, for good.
            health.probeFailed(String.valueOf(e.getMessage()), !(e instanceof Control.Refusal));
            server.handback.attend();
            server.fleet.checkForSplit();
        }
        rest = Math.min(2 * rest, server.fleet.config().failing().retryTimeout());
        server.fleet.surroundings().later(rest, this);
    }

    /** Returns false if another proxy cannot reach the server. */
    private boolean bringBack(Control control) throws IOException {
        Set<Entry> madeGood = new HashSet<>();
        health.oweHints();
        for (int rounds = 0, waits = 0; !health.isClosed() && !health.claims().away(); ) {
            List<Entry> abandoned = health.claims().abandoned();
            boolean inherits = madeGood.addAll(abandoned);
            if (inherits) {
                health.oweAllItsRanges();
                health.oweHints();
                server.handback.inherit();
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

    private void recognise(Control control) throws IOException {
        if (!server.fleet.config().cache()) {
            server.fleet.surroundings().keptDatabases.add(control.database());
            server.handback.examine(control);
        } else {
            if (server.dialer == null && !control.identity().replica()) {
                trySweep(control);
            }
            if (server.rollbacks.hasRolledBack(control)) {
                health.oweAllItsRanges();
            }
        }
        server.identity = control.identity();
        server.dialer = control.dialer;
    }

    private void trySweep(Control control) throws IOException {
        Dialect dialect = server.fleet.dialect();
        for (byte[] reply : control.callAll(dialect.sweepTrial())) {
            if (dialect.isError(reply, 0, reply.length)) {
                LOG.warn(
                        "{} cannot be cleaned, so it will stay down after a failure: {}", server, Control.words(reply));
            }
        }
    }

    private void pay(Debt debt, Control control) throws IOException {
        try {
            // A replica took no writes, so it has missed none.
            if (!control.identity().replica()) {
                delete(debt, control);
            }
            if (debt.hasHints()) {
                boolean gated = health.isGated();
                server.handback.collect(control, gated);
                if (!gated) {
                    health.oweHints();
                }
            }
        } catch (IOException | RuntimeException e) {
            health.restore(debt);
            throw e;
        }
    }

    private void delete(Debt debt, Control control) throws IOException {
        Predicate<byte[]> doomed = debt.doomed();
        if (doomed != null) {
            if (!saidSweeping) {
                saidSweeping = true;
                LOG.info("{}: deleting keys that may be stale, before it serves", server);
            }
            control.sweep(new Sweep(doomed, 0, () -> !health.isClosed()));
        }
        control.delete(debt.keys(), null);
    }
}
