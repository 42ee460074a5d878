package dev.ringway.store.frontend;

import dev.ringway.net.resp.Frame;
import dev.ringway.store.job.Page;
import dev.ringway.store.peer.Monotonic;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * The number of keys that {@code INFO} gives. A count reads every slot that has changed, so one is kept for many times as
 * long as it took, and polling costs a node a small share of its time. For the node's loop.
 */
final class KeyCount {
    private static final int KEPT_OVER_TAKEN = 30;
    private static final long QUICK_MILLIS = 2000;

    private CompletableFuture<Void> counting = CompletableFuture.completedFuture(null);
    private OptionalLong keys = OptionalLong.empty();
    private long beganAt;
    private long countedAt;
    private long tookMillis;
    private long dueAt;

    /**
     * Begins a count if one is due, and returns what is worth waiting for.
     *
     * @param eager whether to count in any case, as long as that is quick
     */
    CompletableFuture<Void> refresh(Backend backend, Routing routing, boolean eager) {
        long now = Monotonic.millis();
        boolean quick = tookMillis < QUICK_MILLIS;
        if (counting.isDone() && (now >= dueAt || (eager && quick))) {
            counting = new CompletableFuture<>();
            beganAt = now;
            new Census(backend, routing, Page.Query.of(Page.Action.COUNT), this::take).start();
        }
        return quick && now - beganAt < QUICK_MILLIS ? counting : CompletableFuture.completedFuture(null);
    }

    private void take(byte[] reply) {
        long now = Monotonic.millis();
        tookMillis = now - beganAt;
        Frame count = new Frame(reply);
        if (count.isError()) {
            dueAt = now + QUICK_MILLIS + tookMillis;
        } else {
            keys = OptionalLong.of(count.integer());
            countedAt = now;
            dueAt = now + KEPT_OVER_TAKEN * tookMillis;
        }
        counting.complete(null);
    }

    /** Returns the last count that succeeded. */
    OptionalLong keys() {
        return keys;
    }

    long ageInSeconds() {
        return (Monotonic.millis() - countedAt) / 1000;
    }
}
