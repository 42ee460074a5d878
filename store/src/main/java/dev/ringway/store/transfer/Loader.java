package dev.ringway.store.transfer;

import dev.ringway.datatypes.value.Dump;
import dev.ringway.datatypes.value.Refusal;
import dev.ringway.net.resp.Frame;
import dev.ringway.net.resp.Request;
import dev.ringway.net.wire.Bytes;
import dev.ringway.replication.operation.Operation;
import dev.ringway.store.client.Endpoint;
import dev.ringway.store.client.RedisLink;
import dev.ringway.store.client.ServerException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Writes entries to a store, one batch while the next is gathered.
 *
 * <p>A key that the store has already is compared, not overwritten. So a write whose outcome is unknown can be sent
 * again, and so can a whole transfer that was cut short.
 */
final class Loader {
    private static final int BATCH_KEYS = 2000;
    private static final int BATCH_BYTES = 4 << 20;
    // A server that gives only the time left yields another deadline each time that it is asked.
    private static final long SAME_DEADLINE_MILLIS = 1000;
    private static final byte[] RESTORE = Bytes.of("RESTORE");
    private static final byte[] ABSOLUTE = Bytes.of("ABSTTL");
    private static final byte[] REPLACE = Bytes.of("REPLACE");

    private final Endpoint store;
    private final boolean replace;
    private final Onlooker onlooker;
    private final long clockAhead;
    private final List<Entry> gathered = new ArrayList<>();
    private final Queue<Entry> unanswered = new ArrayDeque<>();
    private final List<Entry> taken = new ArrayList<>();
    private @Nullable RedisLink sentOn;
    private long gatheredBytes;
    private long written;
    private long present;
    private long expired;
    private long differing;
    private long unfit;

    Loader(Store store, boolean replace, Onlooker onlooker) {
        this.store = store.endpoint;
        this.replace = replace;
        this.onlooker = onlooker;
        clockAhead = store.endpoint.clockAhead();
    }

    /** Returns by how many milliseconds the store's clock is ahead of this machine's. */
    long clockAhead() {
        return clockAhead;
    }

    void add(Entry entry) {
        if (hasExpired(entry)) {
            expired++;
        } else if (entry.key().length > Operation.MAX_KEY_BYTES) {
            refuse(entry.key(), "its name is past the limit of " + (Operation.MAX_KEY_BYTES >> 10) + " KiB");
        } else {
            gathered.add(entry);
            gatheredBytes += entry.bytes();
            if (gathered.size() == BATCH_KEYS || gatheredBytes >= BATCH_BYTES) {
                dispatch();
            }
        }
    }

    private boolean hasExpired(Entry entry) {
        return entry.deadline() != Entry.NO_DEADLINE && entry.deadline() < System.currentTimeMillis() + clockAhead;
    }

    void refuse(byte[] key, String reason) {
        unfit++;
        onlooker.leftOut(key, reason);
    }

    /** Waits until every entry is on disk or accounted for. */
    Tally finish() {
        dispatch();
        collect();
        return new Tally(written, present, expired, differing, unfit);
    }

    private void dispatch() {
        collect();
        unanswered.addAll(gathered);
        gathered.clear();
        gatheredBytes = 0;
        sentOn = store.attempt(this::send);
    }

    private RedisLink send(RedisLink link) {
        for (Entry entry : unanswered) {
            byte[] deadline = Bytes.of(Long.toString(entry.deadline()));
            link.send(
                    replace
                            ? Request.of(RESTORE, entry.key(), deadline, entry.payload(), ABSOLUTE, REPLACE)
                            : Request.of(RESTORE, entry.key(), deadline, entry.payload(), ABSOLUTE));
        }
        link.flush();
        return link;
    }

    private void collect() {
        sentOn = store.attempt(link -> receive(link.equals(sentOn) ? link : send(link)));
        while (!taken.isEmpty()) {
            compareTaken();
        }
    }

    private RedisLink receive(RedisLink link) {
        ServerException passing = null;
        for (int left = unanswered.size(); left > 0; left--) {
            Frame reply = link.read();
            Entry entry = unanswered.remove();
            String error = reply.isError() ? reply.text() : "";
            if (error.isEmpty()) {
                written++;
            } else if (error.startsWith("BUSYKEY")) {
                taken.add(entry);
            } else if (RedisLink.isPassing(error)) {
                unanswered.add(entry);
                passing = link.refusal("RESTORE", error);
            } else if (error.startsWith("ERR the disk")) {
                throw link.refusal("RESTORE", error);
            } else {
                refuse(entry.key(), error.replaceFirst("^ERR ", ""));
            }
        }
        if (passing != null) {
            throw passing;
        }
        return link;
    }

    private void compareTaken() {
        Map<ByteBuffer, Entry> wanted = new HashMap<>();
        Queue<byte[]> keys = new ArrayDeque<>();
        for (Entry entry : taken) {
            if (wanted.put(ByteBuffer.wrap(entry.key()), entry) == null) {
                keys.add(entry.key());
            }
        }
        taken.clear();
        new KeyReader(store, true, KeyReader.Expiry.EXACT, held -> judge(held, wanted), this::refuse).fetch(keys);
        // What is left has gone from the store since it was refused.
        unanswered.addAll(wanted.values());
        sentOn = store.attempt(link -> receive(send(link)));
    }

    private void judge(Entry held, Map<ByteBuffer, Entry> wanted) {
        Entry entry = wanted.remove(ByteBuffer.wrap(held.key()));
        if (entry == null) {
            return;
        }
        boolean sameValue = hasValue(held, entry.payload());
        if (sameValue && Math.abs(held.deadline() - entry.deadline()) <= SAME_DEADLINE_MILLIS) {
            present++;
        } else {
            differing++;
            onlooker.leftOut(entry.key(), "the store has it with another " + (sameValue ? "expiry" : "value"));
        }
    }

    // Redis has several encodings of one value.
    private static boolean hasValue(Entry held, byte[] payload) {
        try {
            return Arrays.equals(held.payload(), payload)
                    || Arrays.equals(Dump.restore(held.payload()), Dump.restore(payload));
        } catch (Refusal e) {
            return false;
        }
    }
}
