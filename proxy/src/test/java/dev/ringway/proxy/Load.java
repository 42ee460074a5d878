package dev.ringway.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Await;
import dev.ringway.testing.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Clients that write rising numbers and read them back through any of the proxies. Each key has one writer. It fails
 * on an error, on a dropped connection, and on a value older than a write acknowledged before the read began.
 */
final class Load implements AutoCloseable {
    private static final int THREADS = 4;

    private final Protocol protocol;
    private final List<String> keys;
    private final AtomicLongArray acknowledged;
    private final AtomicLong hits = new AtomicLong();
    private final List<CompletableFuture<Void>> threads = new ArrayList<>();
    private volatile boolean stopped;

    Load(Protocol protocol, List<String> keys, List<Rig.Running> proxies) {
        this.protocol = protocol;
        this.keys = keys;
        acknowledged = new AtomicLongArray(keys.size());
        for (int i = 0; i < THREADS; i++) {
            int writer = i;
            List<RespClient> clients = proxies.stream().map(Rig.Running::client).toList();
            threads.add(CompletableFuture.runAsync(() -> run(writer, clients), task -> new Thread(task).start()));
        }
    }

    private void run(int writer, List<RespClient> clients) {
        Random random = new Random(writer);
        for (long version = 1; !stopped; version++) {
            RespClient client = clients.get(random.nextInt(clients.size()));
            int key = random.nextInt(keys.size());
            if (key % THREADS == writer) {
                boolean deletes = random.nextInt(8) == 0;
                assertThat(
                                deletes
                                        ? protocol.delete(client, keys.get(key))
                                        : protocol.set(client, keys.get(key), "" + version))
                        .isTrue();
                acknowledged.set(key, version);
            } else {
                long least = acknowledged.get(key);
                String value = protocol.get(client, keys.get(key));
                if (value != null) {
                    assertThat(Long.parseLong(value)).as(keys.get(key)).isGreaterThanOrEqualTo(least);
                    hits.incrementAndGet();
                }
            }
        }
    }

    /** Returns once each key has been read a few more times. */
    void goOn() {
        long target = hits.get() + 5L * keys.size();
        Await.until(
                "the load goes on",
                () -> hits.get() >= target || threads.stream().anyMatch(CompletableFuture::isDone));
        threads.stream().filter(CompletableFuture::isDone).forEach(CompletableFuture::join);
    }

    @Override
    public void close() {
        stopped = true;
        threads.forEach(CompletableFuture::join);
    }
}
