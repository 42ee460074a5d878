package dev.ringway.proxy.server;

import dev.ringway.net.wire.Bytes;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The keys of an ejected server that stand-ins hold. Thread-safe.
 *
 * <p>A stand-in may have a copy from an earlier ejection, so it is trusted with a key only after it has deleted that.
 * Forgetting a loan is always safe: the key misses, and is deleted again before its next write.
 */
public final class Loans {
    /**
     * A key's stay on a stand-in, which ends if that server fails or the map changes.
     *
     * @param cleared completes when the older copy has gone
     */
    private record Loan(Server standIn, int outages, long epoch, CompletableFuture<Boolean> cleared) {}

    private final Map<String, Loan> loans = new HashMap<>();
    private long bytes;

    /** Returns what completes once the stand-in may be trusted with the key, or null if it has not been lent there. */
    public synchronized @Nullable CompletableFuture<Boolean> find(byte[] key, Server standIn, long epoch) {
        Loan loan = loans.get(Bytes.text(key, 0, key.length));
        return loan != null
                        && loan.standIn.equals(standIn)
                        && loan.outages == standIn.health.outages()
                        && loan.epoch == epoch
                ? loan.cleared
                : null;
    }

    /** Lends a key and returns null, or returns what {@link #find} would if it is lent there already. */
    public synchronized @Nullable CompletableFuture<Boolean> lend(
            byte[] key, Server standIn, long epoch, CompletableFuture<Boolean> cleared) {
        CompletableFuture<Boolean> earlier = find(key, standIn, epoch);
        if (earlier == null) {
            bytes += key.length + 2L * Debt.BYTES_PER_KEY;
            if (bytes > 2L * standIn.fleet.bytesPerList()) {
                clear();
            }
            loans.put(Bytes.text(key, 0, key.length), new Loan(standIn, standIn.health.outages(), epoch, cleared));
        }
        return earlier;
    }

    synchronized void clear() {
        loans.clear();
        bytes = 0;
    }
}
