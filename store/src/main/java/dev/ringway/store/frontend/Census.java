package dev.ringway.store.frontend;

import dev.ringway.net.resp.Frame;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.net.wire.Bytes;
import dev.ringway.plan.SlotTable;
import dev.ringway.replication.operation.Scan;
import dev.ringway.store.job.Job;
import dev.ringway.store.job.Page;
import dev.ringway.store.route.Caller;
import dev.ringway.store.route.Failures;
import dev.ringway.store.route.Router;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Lists, counts or deletes every key of some slots, many slots at a time. One that fails fails the whole. */
final class Census {
    // Each wave holds up a coordinator's other clients, so its width follows the number of keys in a slot.
    private static final int KEYS_IN_FLIGHT = 4000;
    private static final int MOST_PAGES_IN_FLIGHT = 512;

    private final Router router;
    private final IntPredicate scope;
    private final Page.Query query;
    private final Consumer<byte[]> answer;
    private final Bytes keys = new Bytes();
    private int nextSlot;
    private int inFlight;
    private int width = 4;
    private long seen;
    private int listed;
    private byte @Nullable [] error;

    Census(Router router, IntPredicate scope, Page.Query query, Consumer<byte[]> answer) {
        this.router = router;
        this.scope = scope;
        this.query = query;
        this.answer = answer;
    }

    void start() {
        inFlight++; // So that a page that ends at once cannot end the whole.
        while (error == null && inFlight <= width && nextSlot < SlotTable.SLOTS) {
            int slot = nextSlot++;
            if (scope.test(slot)) {
                read(slot, 0);
            }
        }
        if (--inFlight == 0) {
            answer.accept(reply());
        }
    }

    private void read(int slot, long from) {
        inFlight++;
        router.submit(new Page(slot, from, Page.MAX_LIMIT, query), new Caller(), result -> {
            take(slot, result);
            inFlight--;
            start();
        });
    }

    private void take(int slot, byte[] result) {
        if (new Frame(result).isError()) {
            error = result;
        }
        if (error != null) {
            return;
        }
        Page.Found found = Page.Found.in(result);
        seen += found.seen();
        listed += found.keys().size();
        found.keys().forEach(key -> key.addTo(keys));
        width = (int)
                Math.max(1, Math.min(Math.min(MOST_PAGES_IN_FLIGHT, width + 1), KEYS_IN_FLIGHT / (1 + found.seen())));
        if (keys.size() > Job.MAX_REPLY_BYTES) {
            error = Failures.error(Job.REPLY_TOO_LARGE + "; use SCAN");
        } else if (found.next() != Scan.END) {
            read(slot, found.next());
        }
    }

    private byte[] reply() {
        if (error != null) {
            return query.action() == Page.Action.DELETE ? Split.partly(error) : error;
        }
        RespWriter out = new RespWriter();
        switch (query.action()) {
            case COUNT -> out.integer(seen);
            case DELETE -> out.ok();
            case LIST -> out.array(listed).bytes().add(keys.array(), 0, keys.size());
        }
        return out.toArray();
    }
}
