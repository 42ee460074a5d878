package dev.ringway.store.frontend;

import dev.ringway.net.resp.Frame;
import dev.ringway.plan.SlotTable;
import dev.ringway.replication.operation.Scan;
import dev.ringway.store.job.Page;
import dev.ringway.store.peer.Monotonic;
import dev.ringway.store.route.Caller;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * One call of {@code SCAN}: goes through the slots in order until it has seen about as many keys as were asked for, or
 * has done a call's work. Slots are read in waves, each as wide as the keys so far suggest, so a sparse store takes few
 * round trips. A page's limit counts tombstones too, so it grows where they are many, and the waves narrow to match.
 *
 * <p>A <em>position</em> is a slot and a hash, in 62 bits. A cursor is its top 53, since many clients hold it in a
 * double. Going on from a little before the position may repeat a key, which is rare and allowed, but skips none.
 */
final class Stroll {
    static final long CURSORS = 1L << 53;

    private static final long POSITIONS_A_CURSOR = SlotTable.SLOTS * Scan.END / CURSORS;
    private static final int FIRST_LIMIT = 10;
    private static final int GROWTH = 4;
    private static final int RECORDS_A_WAVE = 1024 * FIRST_LIMIT;
    // Enough to cross an empty store in one call.
    private static final int MOST_WAVES = 24;
    // Large values make records slow to read.
    private static final long MOST_MILLIS = 500;
    private static final long MOST_BYTES = 4 << 20;

    private final Backend backend;
    private final IntPredicate scope;
    private final Caller caller;
    private final Page.Query query;
    private final int wanted;
    private final Consumer<byte[]> failed;
    private final Arrival arrival;
    private final List<Frame> keys = new ArrayList<>();
    private final long began = Monotonic.millis();
    private long start;
    private long position;
    private int limit;
    private long width = 1;
    private long seen;
    private long bytes;
    private int pagesRead;
    private int waves;
    private int unanswered;
    private long waveBytes;

    /** Takes the keys, and the cursor to go on from, which is 0 at the end. */
    interface Arrival {
        void at(long cursor, List<Frame> keys);
    }

    Stroll(Backend backend, Routing routing, Page.Query query, int wanted, Consumer<byte[]> failed, Arrival arrival) {
        this.backend = backend;
        scope = routing.scope();
        caller = routing.forWalk();
        this.query = query;
        this.wanted = wanted;
        this.failed = failed;
        this.arrival = arrival;
        limit = Math.min(FIRST_LIMIT, wanted);
    }

    /** A cursor of {@link #CURSORS} or more is a whole position, as earlier releases gave. */
    void start(long cursor) {
        start = Long.compareUnsigned(cursor, CURSORS) < 0 ? cursor * POSITIONS_A_CURSOR : cursor;
        position = start;
        backend.walks().begin();
        sendWave();
    }

    private void sendWave() {
        width = Math.min(width, Math.min(backend.walks().pages(), RECORDS_A_WAVE / limit));
        long first = Long.divideUnsigned(position, Scan.END);
        List<Page> wave = new ArrayList<>();
        for (int slot = (int) first; slot < SlotTable.SLOTS && wave.size() < width; slot++) {
            if (scope.test(slot)) {
                wave.add(new Page(slot, slot == first ? position % Scan.END : 0, limit, query));
            }
        }
        if (wave.isEmpty()) {
            arrive(0);
            return;
        }
        byte[][] results = new byte[wave.size()][];
        unanswered = wave.size();
        waveBytes = 0;
        for (int page = 0; page < results.length; page++) {
            int place = page;
            backend.router().submit(wave.get(page), caller, result -> {
                // Pages of long names that do not fit are read again later.
                results[place] = place == 0 || waveBytes < MOST_BYTES ? result : null;
                waveBytes += result.length;
                if (--unanswered == 0) {
                    take(wave, results);
                }
            });
        }
    }

    private void take(List<Page> wave, byte[][] results) {
        width *= GROWTH;
        for (int page = 0; page < results.length && results[page] != null; page++) {
            if (new Frame(results[page]).isError()) {
                backend.walks().end(0);
                failed.accept(results[page]);
                return;
            }
            Page.Found found = Page.Found.in(results[page]);
            keys.addAll(found.keys());
            seen += found.seen();
            bytes += results[page].length;
            pagesRead++;
            position = wave.get(page).slot() * Scan.END + found.next();
            if (found.next() != Scan.END) {
                long needed = found.seen() == 0 ? Long.MAX_VALUE : (wanted - seen) * limit / found.seen();
                limit = (int) Math.max(1, Math.min(needed, Math.min(Page.MAX_LIMIT, GROWTH * limit)));
                width = 1;
                break;
            }
            if (hasEnough()) {
                break;
            }
        }
        long cursor = position / POSITIONS_A_CURSOR;
        boolean tired = ++waves >= MOST_WAVES || Monotonic.millis() - began > MOST_MILLIS;
        if ((hasEnough() || tired) && cursor > start / POSITIONS_A_CURSOR) {
            arrive(cursor % CURSORS);
            return;
        }
        if (seen > 0) {
            width = Math.min(width, 1 + Math.max(0, wanted - seen) * pagesRead / seen);
        }
        sendWave();
    }

    private boolean hasEnough() {
        return seen >= wanted || bytes > MOST_BYTES;
    }

    private void arrive(long cursor) {
        backend.walks().end(0);
        arrival.at(cursor, keys);
    }
}
