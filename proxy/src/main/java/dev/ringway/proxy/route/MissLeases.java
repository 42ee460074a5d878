package dev.ringway.proxy.route;

import dev.ringway.net.frontend.Frontend;
import dev.ringway.net.wire.Bytes;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The keys that one client has missed and is expected to store shortly. Thread-safe. */
final class MissLeases {
    private static final int MOST = 20_000;
    private static final int LONGEST_KEY = 1024;

    private record Lease(Frontend holder, CompletableFuture<Boolean> ended) {}

    private final Map<String, Lease> leases = new ConcurrentHashMap<>();

    /** Returns what to wait for if another client holds the key's lease. If none does, this one now has it. */
    @Nullable
    CompletableFuture<?> missed(byte[] key, Frontend client, int millis) {
        if (key.length > LONGEST_KEY) {
            return null;
        }
        String name = Bytes.text(key, 0, key.length);
        Lease mine = new Lease(client, new CompletableFuture<>());
        Lease held = leases.size() < MOST ? leases.putIfAbsent(name, mine) : leases.getOrDefault(name, mine);
        if (held == null) {
            client.loop().schedule(millis, () -> {
                leases.remove(name, mine);
                mine.ended.complete(false);
            });
        }
        return held == null || held.holder.equals(client) ? null : held.ended;
    }

    void written(byte[] key) {
        Lease lease = leases.isEmpty() ? null : leases.remove(Bytes.text(key, 0, key.length));
        if (lease != null) {
            lease.ended.complete(true);
        }
    }
}
