package dev.ringway.store.frontend;

import dev.ringway.net.resp.Frame;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.net.wire.Bytes;
import dev.ringway.plan.SlotTable;
import dev.ringway.replication.operation.Scan;
import dev.ringway.store.job.Job;
import dev.ringway.store.job.Page;
import dev.ringway.store.peer.Monotonic;
import dev.ringway.store.route.Caller;
import dev.ringway.store.route.Failures;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Lists, counts or deletes every key of some slots, many slots at a time. One that fails fails the whole. */
final class Census {
    // Each wave holds up a coordinator's other clients, so its width follows the number of keys in a slot.
    private static final int KEYS_IN_FLIGHT = 4000;
    private static final int BYTES_IN_FLIGHT = 4 << 20;
    private static final int MOST_PAGES_IN_FLIGHT = 512;
    // Tombstones and large values show only in the time that a page takes.
    private static final long SLOW_MILLIS = 200;
    private static final String NO_ROOM = "ERR this node has too little memory free to list so many keys; use SCAN";

    private final Backend backend;
    private final IntPredicate scope;
    private final Caller caller;
    private final Page.Query query;
    private final Consumer<byte[]> answer;
    private final List<byte[]> lists = new ArrayList<>();
    private int nextSlot;
    private int inFlight;
    private int width = 4;
    private long narrowedAt;
    private long seen;
    private int listed;
    private long listedBytes;
    private byte @Nullable [] error;

    Census(Backend backend, Routing routing, Page.Query query, Consumer<byte[]> answer) {
        this.backend = backend;
        scope = routing.scope();
        caller = routing.forWalk();
        this.query = query;
        this.answer = answer;
    }

    void start() {
        backend.walks().begin();
        advance();
    }

    private void advance() {
        inFlight++; // So that a page that ends at once cannot end the whole.
        while (error == null && inFlight <= Math.min(width, backend.walks().pages()) && nextSlot < SlotTable.SLOTS) {
            int slot = nextSlot++;
            if (scope.test(slot)) {
                read(slot, 0);
            }
        }
        if (--inFlight == 0) {
            backend.walks().end(listedBytes);
            answer.accept(reply());
        }
    }

    private void read(int slot, long from) {
        inFlight++;
        long sentAt = Monotonic.millis();
        backend.router().submit(new Page(slot, from, Page.MAX_LIMIT, query), caller, result -> {
            try {
                take(slot, sentAt, result);
            } catch (OutOfMemoryError e) {
                error = Failures.error(NO_ROOM); // It must still end, and give back its share of the budget.
            }
            inFlight--;
            advance();
        });
    }

    private void take(int slot, long sentAt, byte[] result) {
        if (new Frame(result).isError()) {
            error = result;
        }
        if (error != null) {
            return;
        }
        Page.Found found = Page.Found.in(result);
        seen += found.seen();
        keep(found.keys());
        long records = found.next() == Scan.END ? found.seen() : Page.MAX_LIMIT;
        adjustWidth(Math.min(KEYS_IN_FLIGHT / (1 + records), BYTES_IN_FLIGHT / result.length), sentAt);
        if (error == null && found.next() != Scan.END) {
            read(slot, found.next());
        }
    }

    private void adjustWidth(long fitting, long sentAt) {
        long now = Monotonic.millis();
        if (now - sentAt < SLOW_MILLIS) {
            width++;
        } else if (sentAt >= narrowedAt) {
            narrowedAt = now;
            width /= 2;
        }
        width = (int) Math.max(1, Math.min(fitting, Math.min(MOST_PAGES_IN_FLIGHT, width)));
    }

    private void keep(List<Frame> keys) {
        if (keys.isEmpty()) {
            return;
        }
        Bytes list = new Bytes();
        keys.forEach(key -> key.addTo(list));
        lists.add(list.toArray());
        listed += keys.size();
        listedBytes += list.size();
        boolean room = backend.walks().count(list.size());
        if (listedBytes > Job.MAX_REPLY_BYTES) {
            error = Failures.error(Job.REPLY_TOO_LARGE + "; use SCAN");
        } else if (!room) {
            error = Failures.error(NO_ROOM);
        }
    }

    private byte[] reply() {
        if (error != null) {
            return query.action() == Page.Action.DELETE ? Split.partly(error) : error;
        }
        return switch (query.action()) {
            case COUNT -> new RespWriter().integer(seen).toArray();
            case DELETE -> new RespWriter().ok().toArray();
            case LIST -> {
                byte[] head = new RespWriter().array(listed).toArray();
                ByteBuffer whole =
                        ByteBuffer.allocate(head.length + (int) listedBytes).put(head);
                lists.forEach(whole::put);
                lists.clear();
                yield whole.array();
            }
        };
    }
}
