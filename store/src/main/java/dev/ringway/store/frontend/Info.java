package dev.ringway.store.frontend;

import dev.ringway.net.frontend.InfoWriter;
import dev.ringway.net.frontend.Reply;
import dev.ringway.net.resp.Request;
import java.util.concurrent.CompletableFuture;

/** Answers {@code INFO}. */
final class Info {
    // Libraries send a bare INFO when they connect, and must not wait long for a figure that they do not read.
    private static final long PATIENCE_MILLIS = 500;
    private static final long PATIENCE_IF_NAMED_MILLIS = 5000;

    private final StoreFrontend client;
    private final InfoWriter info;
    private final KeyCount count;

    Info(StoreFrontend client, Request request) {
        this.client = client;
        info = new InfoWriter(request, client.backend.clients(), "cluster");
        count = client.routing.isClusterClient() ? client.backend.ownKeys() : client.backend.allKeys();
    }

    /** Sends the reply, once the keys are counted if that is wanted, due and quick. Returns true. */
    @SuppressWarnings("FutureReturnValueIgnored") // A count never fails its future.
    boolean start() {
        boolean named = info.names(InfoWriter.KEYSPACE);
        CompletableFuture<Void> counted = new CompletableFuture<>();
        Reply reply = new Reply(client, 0);
        client.hold();
        Runnable cancel = client.loop()
                .schedule(named ? PATIENCE_IF_NAMED_MILLIS : PATIENCE_MILLIS, () -> counted.complete(null));
        counted.thenRun(() -> {
            cancel.run();
            String text = text();
            reply.complete(client.writer().verbatim(text).bytes());
            client.release();
        });
        if (info.wants(InfoWriter.KEYSPACE)) {
            count.refresh(client.backend, client.routing, named).thenRun(() -> counted.complete(null));
        } else {
            counted.complete(null);
        }
        return true;
    }

    /** Returns the text, with the keys as they were last counted. */
    String text() {
        info.add("Server", "address_kind:" + (client.routing.isClusterClient() ? "cluster" : "plain"))
                .add("Memory", "maxmemory:0", "maxmemory_policy:noeviction")
                .add("Persistence", "aof_enabled:1");
        count.keys().ifPresent(keys -> info.addKeys(keys).add("Stats", "keyspace_age_seconds:" + count.ageInSeconds()));
        if (info.wants("Ringway")) {
            info.add("Ringway", client.backend.vitals().get().lines().toArray(String[]::new));
        }
        return info.text();
    }
}
