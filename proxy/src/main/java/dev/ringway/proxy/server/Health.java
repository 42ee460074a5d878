package dev.ringway.proxy.server;

import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.config.PoolConfig;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whether a server may be used, and what it has missed. Thread-safe. Noting a missed write and returning the server to
 * service take one lock, so no write falls between the last deletion and the first read.
 *
 * <pre>
 * up      -> down     a connection fails, or something must be deleted first
 * down    -> ejected  in a pool that ejects, enough requests and probes have failed in a row
 * down, ejected -> up {@link Recovery} has reached it, and its {@link Debt} is empty
 * </pre>
 *
 * While it is likely to be up in a moment, requests wait at a gate instead of failing.
 */
public final class Health {
    /** What a request finds. If there is a gate, the state is not to be acted on: wait there, and ask again. */
    public record Verdict(State state, @Nullable CompletableFuture<?> gate) {}

    public enum State {
        UP,
        DOWN,
        EJECTED
    }

    private static final Logger LOG = LoggerFactory.getLogger(Health.class);
    private static final int KEYS_WORTH_A_WAIT = 2000;

    private final Server server;
    private final Predicate<byte[]> ranges;
    private final Loans loans = new Loans();
    private final CompletableFuture<Boolean> firstProbe = new CompletableFuture<>();
    private volatile State state = State.DOWN;
    private volatile String cause = "it has not been reached yet";
    private final AtomicInteger outages = new AtomicInteger();
    private volatile boolean closed;
    private @Nullable CompletableFuture<Boolean> gate = new CompletableFuture<>();
    private Debt debt;
    private boolean started;
    private boolean reported;
    private int failures;
    private long ejections;
    private long ejectedAtMillis;

    Health(Server server) {
        this.server = server;
        ranges = key -> server.fleet.holds(server, key);
        debt = new Debt(server.fleet, ranges);
    }

    public boolean isUp() {
        return state == State.UP;
    }

    public boolean isEjected() {
        return state == State.EJECTED;
    }

    /** Returns why it is down. */
    public String cause() {
        return server.name() + " is down: " + cause;
    }

    /** Completes when it is up for the first time, or has failed to be. */
    public CompletableFuture<?> firstProbe() {
        return firstProbe;
    }

    public Loans loans() {
        return loans;
    }

    /** Returns a number that changes whenever it goes down. */
    public int outages() {
        return outages.get();
    }

    public synchronized long ejections() {
        return ejections;
    }

    public synchronized long ejectedAtMillis() {
        return ejectedAtMillis;
    }

    public synchronized boolean isInDebt() {
        return !debt.isEmpty();
    }

    public synchronized int keysOwed() {
        return debt.size();
    }

    /** Judges one request. Unless the server is up or there is a gate, the key that it writes is noted as missed. */
    public synchronized Verdict admit(byte @Nullable [] written) {
        Verdict verdict = new Verdict(state, gate);
        if (state != State.UP && gate == null) {
            if (written != null) {
                owe(written);
            }
            countFailure();
        }
        return verdict;
    }

    /** Notes that it may have missed a write of a key. */
    public synchronized void owe(byte[] key) {
        if (config().cache()) {
            debt.add(Bytes.text(key, 0, key.length));
            goDown("a write did not reach it", true);
        }
    }

    /** Keeps it out of service until the keys that are {@code doomed} have been swept away. */
    public synchronized void owe(Predicate<byte[]> doomed) {
        if (config().cache()) {
            debt.add(doomed);
            goDown("old keys are being deleted from it", false);
        }
    }

    public void oweAllItsRanges() {
        owe(ranges);
    }

    synchronized void fail(String why, boolean timedOut) {
        if (state == State.UP) {
            goDown(why, !timedOut);
            if (timedOut) {
                report();
                countFailure();
            }
        }
    }

    private void goDown(String why, boolean briefly) {
        if (state == State.UP) {
            state = State.DOWN;
            cause = why;
            outages.incrementAndGet();
            gate = briefly ? new CompletableFuture<>() : null;
            server.fleet.surroundings().execute(new Recovery(server));
        }
    }

    synchronized void start() {
        if (!started) {
            started = true;
            server.fleet.surroundings().execute(new Recovery(server));
        }
    }

    synchronized void probeFailed(String why, boolean unreachable) {
        // An earlier proxy may have ejected it, and the list of what it missed ended with that process.
        if (!firstProbe.isDone() && unreachable && config().failing().ejects()) {
            debt.add(ranges);
        }
        cause = why;
        report();
        countFailure();
        openGate();
        firstProbe.complete(false);
    }

    private void report() {
        if (!reported && !closed) {
            reported = true;
            LOG.warn("{} is down: {}", server, cause);
        }
    }

    private void countFailure() {
        PoolConfig.Failing rules = config().failing();
        if (state == State.DOWN && rules.ejects() && ++failures >= rules.failureLimit()) {
            state = State.EJECTED;
            ejections++;
            ejectedAtMillis = System.currentTimeMillis();
            reported = true;
            LOG.warn("{} is ejected, and the next servers stand in", server);
        }
    }

    /**
     * Hands over the debt to be paid, or returns the server to service if there is none.
     *
     * @param last whether to stop new debts by making requests wait, however long it takes to pay this one
     */
    synchronized @Nullable Debt takeDebt(boolean last) {
        if (debt.isEmpty()) {
            state = State.UP;
            failures = 0;
            loans.clear();
            openGate();
            if (reported) {
                LOG.info("{} is back", server);
            }
            reported = false;
            firstProbe.complete(true);
            return null;
        }
        if (!last && (debt.doomed() != null || debt.size() > KEYS_WORTH_A_WAIT)) {
            cause = "old keys are being deleted from it";
            openGate();
        } else if (gate == null) {
            gate = new CompletableFuture<>();
        }
        Debt taken = debt;
        debt = new Debt(server.fleet, ranges);
        return taken;
    }

    synchronized void restore(Debt unpaid) {
        debt.addAll(unpaid);
    }

    private void openGate() {
        if (gate != null) {
            gate.complete(true);
            gate = null;
        }
    }

    boolean isClosed() {
        return closed;
    }

    synchronized void close() {
        closed = true;
        openGate();
        firstProbe.complete(false);
    }

    private PoolConfig config() {
        return server.fleet.config();
    }
}
