package dev.ringway.proxy.server;

import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.config.PoolConfig;
import dev.ringway.proxy.notice.Claims;
import dev.ringway.proxy.notice.Notice;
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
 * up      -> down     a connection fails, something must be deleted first, or another proxy gives notice of it
 * down    -> ejected  in a pool that ejects, enough requests and probes have failed in a row
 * ejected -> down     {@link Recovery} has paid its {@link Debt}, but other proxies have not paid theirs
 * down, ejected -> up the debt is paid, and no notice of it stands on the {@link Board}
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
    private static final int LEAST_WAIT_MILLIS = 1000;
    private static final String CLAIMED = "it has missed another proxy's writes";

    private final Server server;
    private final Predicate<byte[]> ranges;
    private final Herald herald;
    private final Loans loans = new Loans();
    private final CompletableFuture<Boolean> firstProbe = new CompletableFuture<>();
    private final CompletableFuture<Boolean> firstContact = new CompletableFuture<>();
    private volatile State state = State.DOWN;
    private volatile String cause = "it has not been reached yet";
    private final AtomicInteger outages = new AtomicInteger();
    private volatile boolean closed;
    private @Nullable CompletableFuture<Boolean> gate = new CompletableFuture<>();
    private volatile boolean awaitsOthers;
    private volatile Claims claims = Claims.NONE;
    private Debt debt;
    // Whether requests fail rather than wait at the gate, which stays shut so that no stand-in takes them.
    private boolean overdue;
    private boolean started;
    private boolean reported;
    private String refusal = "";
    private int failures;
    private long ejections;
    private long ejectedAtMillis;

    Health(Server server) {
        this.server = server;
        herald = new Herald(server);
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

    /** Completes when it has answered a probe for the first time. */
    CompletableFuture<?> firstContact() {
        return firstContact;
    }

    /** Returns whether it answers, though it may not be in service yet. */
    boolean isReachable() {
        return firstContact.isDone() && herald.isReachable();
    }

    /** Returns whether requests wait for it. */
    synchronized boolean isGated() {
        return gate != null;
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

    /** Returns whether it must be cleaned, and no other proxy could know. */
    public synchronized boolean hasUnannouncedDebt() {
        return config().cache() && !debt.isEmpty() && !isAnnounced();
    }

    /** Returns whether a deletion may be sent to it. That does no harm while it only waits for other proxies. */
    public boolean takesDeletions() {
        return isUp() || awaitsOthers;
    }

    /** Returns whether no other proxy serves from it, as this one's notice is in force. */
    public boolean isAnnounced() {
        return herald.isInForce();
    }

    /** Returns the notice that keeps other proxies from it until its debt is paid, or null if it is up again. */
    public synchronized @Nullable Notice announce() {
        return state == State.UP || closed ? null : herald.post();
    }

    Claims claims() {
        return claims;
    }

    synchronized void heed(Claims others) {
        if (claims.any() || others.any()) {
            server.handback.heed(!others.any());
        }
        if (claims.any() && !others.any()) {
            oweHints(); // The last of them may have gone without handing its hints back.
        }
        claims = others;
        if (others.any()) {
            goDown(CLAIMED, true);
        }
    }

    synchronized void reached() {
        herald.setReachable(true);
        firstContact.complete(true);
    }

    public synchronized int keysOwed() {
        return debt.size();
    }

    /** Judges one request. Unless the server is up or there is a gate, the key that it writes is noted as missed. */
    public synchronized Verdict admit(byte @Nullable [] written) {
        if (overdue) {
            return new Verdict(State.DOWN, null);
        }
        Verdict verdict = new Verdict(state, gate);
        if (state != State.UP && gate == null) {
            if (written != null) {
                owe(written);
            }
            countFailure();
        }
        return verdict;
    }

    /** In a cache, notes that it may have missed a write of a key. */
    public synchronized void owe(byte[] key) {
        if (config().cache()) {
            oweReplaced(key);
        }
    }

    /** In any pool, has a key deleted before it serves again. A client must have asked to write that key. */
    public synchronized void oweReplaced(byte[] key) {
        debt.add(Bytes.text(key, 0, key.length));
        goDown("a write did not reach it", true);
    }

    synchronized void oweHints() {
        if (server.handback.isNeeded() && state != State.UP) {
            debt.addHints();
        }
    }

    /** In a cache, keeps it out of service until the keys that are {@code doomed} have been swept away. */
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
        server.rollbacks.connectionLost();
        if (state == State.UP) {
            herald.setReachable(false);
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
            oweAllItsRanges();
        }
        herald.setReachable(false);
        if (!unreachable && reported && !why.equals(refusal)) {
            LOG.warn("{} stays down: {}", server, why);
        }
        refusal = unreachable ? refusal : why;
        stayDown(why);
    }

    /** Keeps it out of service for as long as another proxy cannot reach it, so that both use the same stand-ins. */
    synchronized void followOthers() {
        stayDown(CLAIMED);
    }

    private void stayDown(String why) {
        cause = why;
        awaitsOthers = false;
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
        if (state == State.DOWN && rules.ejects() && !awaitsOthers && ++failures >= rules.failureLimit()) {
            state = State.EJECTED;
            ejections++;
            ejectedAtMillis = System.currentTimeMillis();
            reported = true;
            LOG.warn("{} is ejected, and the next servers stand in", server);
        }
    }

    /**
     * Hands over the debt to be paid, if there is any.
     *
     * @param last whether to stop new debts by making requests wait, however long it takes to pay this one
     */
    synchronized @Nullable Debt takeDebt(boolean last) {
        if (debt.isEmpty()) {
            return null;
        }
        if (!last && (debt.doomed() != null || debt.size() > KEYS_WORTH_A_WAIT)) {
            cause = "old keys are being deleted from it";
            openGate();
        } else if (!last && debt.hasHints() && state == State.EJECTED) {
            cause = "its keys are being handed back";
            openGate();
        } else if (gate == null) {
            gate = new CompletableFuture<>();
        }
        CompletableFuture<Boolean> shut = gate;
        if (shut != null && debt.hasHints()) {
            long patience = Math.max(LEAST_WAIT_MILLIS, config().connecting().timeout());
            server.fleet.surroundings().later(patience, () -> stopWaiting(shut));
        }
        Debt taken = debt;
        debt = new Debt(server.fleet, ranges);
        return taken;
    }

    /**
     * Returns it to service, unless this proxy or another still has keys to delete there.
     *
     * @param patient whether requests should wait for the others
     */
    synchronized boolean tryToReturn(boolean patient) {
        if (!debt.isEmpty()) {
            return false;
        }
        herald.withdraw();
        failures = 0;
        awaitsOthers = claims.any();
        if (awaitsOthers) {
            state = State.DOWN;
            cause = CLAIMED;
            if (!patient) {
                openGate();
                firstProbe.complete(false);
            } else if (gate == null) {
                gate = new CompletableFuture<>();
            }
            return false;
        }
        server.fleet.forgetLoans();
        state = State.UP;
        openGate();
        if (reported) {
            LOG.info("{} is back", server);
        }
        reported = false;
        refusal = "";
        firstProbe.complete(true);
        return true;
    }

    synchronized void restore(Debt unpaid) {
        debt.addAll(unpaid);
    }

    private synchronized void stopWaiting(CompletableFuture<Boolean> shut) {
        if (!shut.isDone()) {
            overdue = true;
            shut.complete(true);
        }
    }

    private void openGate() {
        overdue = false;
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
        herald.withdraw();
        openGate();
        firstProbe.complete(false);
    }

    private PoolConfig config() {
        return server.fleet.config();
    }
}
