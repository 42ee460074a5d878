package dev.ringway.store.frontend;

import dev.ringway.net.resp.Frame;
import dev.ringway.plan.SlotTable;
import dev.ringway.replication.operation.Scan;
import dev.ringway.store.job.Job;
import dev.ringway.store.job.Page;
import dev.ringway.store.route.Caller;
import dev.ringway.store.route.Router;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * One call of {@code SCAN}: goes through the slots in order until it has seen about as many keys as were asked for.
 * Slots are read in waves, each as wide as the keys so far suggest, so a sparse store takes few round trips.
 */
final class Stroll {
    private static final int MOST_SLOTS_A_WAVE = 1024;

    private final Router router;
    private final IntPredicate scope;
    private final Page.Query query;
    private final int wanted;
    private final Consumer<byte[]> failed;
    private final Arrival arrival;
    private final List<Frame> keys = new ArrayList<>();
    private long seen;
    private long bytes;
    private int slotsRead;
    private int unanswered;

    /** Takes the keys, and the cursor to go on from, which is 0 at the end. */
    interface Arrival {
        void at(long cursor, List<Frame> keys);
    }

    Stroll(Router router, IntPredicate scope, Page.Query query, int wanted, Consumer<byte[]> failed, Arrival arrival) {
        this.router = router;
        this.scope = scope;
        this.query = query;
        this.wanted = wanted;
        this.failed = failed;
        this.arrival = arrival;
    }

    /** The end of one slot is the start of the next. */
    static long cursor(int slot, long hash) {
        return slot * Scan.END + hash;
    }

    void start(long cursor) {
        long missing = wanted - seen;
        long width = Math.min(MOST_SLOTS_A_WAVE, 1 + (seen == 0 ? 4L * slotsRead : missing * slotsRead / seen));
        int limit = (int) Math.min(Page.MAX_LIMIT, missing);
        long first = Long.divideUnsigned(cursor, Scan.END);
        List<Page> wave = new ArrayList<>();
        for (int slot = (int) first; slot < SlotTable.SLOTS && wave.size() < width; slot++) {
            if (scope.test(slot)) {
                wave.add(new Page(slot, slot == first ? cursor % Scan.END : 0, limit, query));
            }
        }
        if (wave.isEmpty()) {
            arrival.at(0, keys);
            return;
        }
        byte[][] results = new byte[wave.size()][];
        unanswered = wave.size();
        for (int page = 0; page < results.length; page++) {
            int place = page;
            router.submit(wave.get(page), new Caller(), result -> {
                results[place] = result;
                if (--unanswered == 0) {
                    take(wave, results);
                }
            });
        }
    }

    private void take(List<Page> wave, byte[][] results) {
        long cursor = 0;
        boolean slotEnded = true;
        for (int page = 0; page < results.length && slotEnded && !hasEnough(); page++) {
            if (new Frame(results[page]).isError()) {
                failed.accept(results[page]);
                return;
            }
            Page.Found found = Page.Found.in(results[page]);
            keys.addAll(found.keys());
            seen += found.seen();
            bytes += results[page].length;
            slotsRead++;
            cursor = cursor(wave.get(page).slot(), found.next());
            slotEnded = found.next() == Scan.END;
        }
        if (hasEnough()) {
            arrival.at(cursor % cursor(SlotTable.SLOTS, 0), keys);
        } else {
            start(cursor);
        }
    }

    private boolean hasEnough() {
        return seen >= wanted || bytes > Job.MAX_REPLY_BYTES / 8;
    }
}
