package dev.ringway.store.transfer;

import dev.ringway.datatypes.value.Type;
import dev.ringway.net.resp.Frame;
import dev.ringway.net.resp.Request;
import dev.ringway.net.wire.Bytes;
import dev.ringway.plan.SlotTable;
import dev.ringway.store.client.Endpoint;
import dev.ringway.store.client.RedisLink;
import dev.ringway.store.client.ServerException;
import dev.ringway.store.client.ServerException.Kind;
import dev.ringway.store.job.Job;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;

/**
 * Reads every key of one server, each value with the expiry that belongs to it. A store is asked for both in one
 * transaction. A Redis past its {@code maxmemory} refuses any transaction, so there the expiry is read before and after
 * the value, and a key whose expiry has changed in between is read again.
 */
final class KeyReader {
    private static final int KEYS_A_PAGE = 2000;
    private static final int KEYS_A_TRANSACTION = 64;
    // All of a round's requests must fit the sockets' buffers, since no reply is read until they are sent.
    private static final int REQUEST_BYTES = 128 << 10;
    private static final int BYTES_AROUND_A_KEY = 100;
    // Redis keeps all the replies that a client has yet to read, so rounds of large values are made short.
    private static final long REPLY_BYTES = 4 << 20;
    private static final int MOST_REREADS = 100;
    private static final long GONE = -2;
    private static final Request MULTI = Request.of("MULTI");
    private static final Request EXEC = Request.of("EXEC");

    /**
     * How to ask for a key's expiry, and turn the answer into a deadline.
     *
     * @param drift by how much the answer may fall between two readings of the same expiry
     */
    record Expiry(String command, long drift, LongUnaryOperator toDeadline) {
        static final Expiry EXACT = new Expiry("PEXPIRETIME", 0, LongUnaryOperator.identity());

        boolean isSame(long first, long second) {
            return first == second || (second >= 0 && second < first && first - second <= drift);
        }
    }

    private final Endpoint server;
    private final boolean isStore;
    private final Expiry expiry;
    private final Consumer<Entry> sink;
    private final BiConsumer<byte[], String> leftOut;
    private int keysAPage = KEYS_A_PAGE;
    private int keysARound = 1;
    private int keysAwaited;
    private int rereadsInARow;

    KeyReader(
            Endpoint server, boolean isStore, Expiry expiry, Consumer<Entry> sink, BiConsumer<byte[], String> leftOut) {
        this.server = server;
        this.isStore = isStore;
        this.expiry = expiry;
        this.sink = sink;
        this.leftOut = leftOut;
    }

    /** Keys of types that a store does not hold are named, and not fetched. */
    void readAll() {
        String cursor = "0";
        do {
            List<Frame> page = page(cursor);
            cursor = page.get(0).text();
            List<byte[]> keys = page.get(1).items().stream()
                    .map(key -> Bytes.of(key.text()))
                    .toList();
            fetch(isStore ? new ArrayDeque<>(keys) : storable(keys));
        } while (!cursor.equals("0"));
    }

    /** Asks for fewer keys where their names are so long that a page is too large to read. */
    private List<Frame> page(String cursor) {
        while (true) {
            try {
                return server.attempt(link -> link.call("SCAN", cursor, "COUNT", Integer.toString(keysAPage)))
                        .items();
            } catch (ServerException e) {
                if (e.kind() != Kind.TOO_LARGE || keysAPage == 1) {
                    throw e;
                }
                keysAPage = Math.max(1, keysAPage / 8);
            }
        }
    }

    private Queue<byte[]> storable(List<byte[]> keys) {
        List<String> types = server.attempt(link -> {
            keys.forEach(key -> link.send(Request.of(Bytes.of("TYPE"), key)));
            return keys.stream().map(key -> reply(link, "TYPE").text()).toList();
        });
        Queue<byte[]> storable = new ArrayDeque<>();
        for (int at = 0; at < keys.size(); at++) {
            String type = types.get(at);
            if (Stream.of(Type.values()).anyMatch(known -> known.label().equals(type))) {
                storable.add(keys.get(at));
            } else if (!type.equals("none")) {
                leftOut.accept(keys.get(at), "it is a " + type + ", and Ringway stores strings and hashes");
            }
        }
        return storable;
    }

    /** Takes the keys from the queue as it passes them on, and skips those that are gone. */
    void fetch(Queue<byte[]> keys) {
        while (!keys.isEmpty()) {
            try {
                keysARound = server.attempt(link -> round(link, keys));
            } catch (ServerException e) {
                if (e.kind() != Kind.TOO_LARGE) {
                    throw e;
                }
                // Several keys are asked for again, one at a time.
                if (keysAwaited == 1) {
                    leftOut.accept(
                            keys.remove(), "its value is past the limit of " + (Type.MAX_CONTENT_BYTES >> 20) + " MiB");
                }
            }
        }
    }

    /** Returns how many keys the next round may ask for. */
    private int round(RedisLink link, Queue<byte[]> keys) {
        int most = keysARound;
        keysARound = 1; // For the next try, if this one fails.
        List<List<byte[]>> groups = groups(keys, most);
        groups.forEach(group -> ask(link, group));
        long asked = 0;
        long replyBytes = 1;
        for (List<byte[]> group : groups) {
            keysAwaited = group.size();
            replyBytes += isStore ? receiveTransaction(link, keys, group.size()) : receiveOne(link, keys);
            asked += group.size();
        }
        return (int) Math.max(1, Math.min(Math.min(KEYS_A_PAGE, 2L * most), REPLY_BYTES * asked / replyBytes));
    }

    /** Neighbours in one slot share a transaction. A store lists its keys by slot, and so is asked far fewer times. */
    private List<List<byte[]>> groups(Queue<byte[]> keys, int most) {
        List<List<byte[]>> groups = new ArrayList<>();
        List<byte[]> group = new ArrayList<>();
        int taken = 0;
        int lastSlot = -1;
        long requestBytes = 0;
        for (byte[] key : keys) {
            if (taken++ == most || requestBytes > REQUEST_BYTES) {
                break;
            }
            int slot = SlotTable.slotOf(key);
            if (!isStore || slot != lastSlot || group.size() == KEYS_A_TRANSACTION) {
                group = new ArrayList<>();
                groups.add(group);
            }
            group.add(key);
            lastSlot = slot;
            requestBytes += 3L * key.length + BYTES_AROUND_A_KEY;
        }
        return groups;
    }

    private void ask(RedisLink link, List<byte[]> group) {
        link.send(isStore ? MULTI : Request.of(Bytes.of(expiry.command), group.get(0)));
        for (byte[] key : group) {
            link.send(Request.of(Bytes.of("DUMP"), key));
            link.send(Request.of(Bytes.of(expiry.command), key));
        }
        if (isStore) {
            link.send(EXEC);
        }
    }

    private long receiveOne(RedisLink link, Queue<byte[]> keys) {
        long before = reply(link, expiry.command).integer();
        Frame value = reply(link, "DUMP");
        long after = reply(link, expiry.command).integer();
        byte[] key = keys.remove();
        if (expiry.isSame(before, after)) {
            rereadsInARow = 0;
            return pass(key, value, after);
        }
        if (++rereadsInARow > MOST_REREADS + keys.size()) {
            leftOut.accept(key, "its expiry changed each time that it was read");
        } else {
            keys.add(key);
        }
        return 0;
    }

    private long receiveTransaction(RedisLink link, Queue<byte[]> keys, int count) {
        reply(link, "MULTI");
        for (int left = count; left > 0; left--) {
            reply(link, "DUMP");
            reply(link, expiry.command);
        }
        List<Frame> results = reply(link, "DUMP").items();
        long bytes = 0;
        for (int at = 0; at < count; at++) {
            Frame value = checked(link, "DUMP", results.get(2 * at));
            long time = checked(link, expiry.command, results.get(2 * at + 1)).integer();
            bytes += pass(keys.remove(), value, time);
        }
        return bytes;
    }

    /** Passes a key on unless it is gone, and returns its size. */
    private long pass(byte[] key, Frame value, long time) {
        if (value.isNull() || time == GONE) {
            return 0;
        }
        long deadline = time == -1 ? Entry.NO_DEADLINE : expiry.toDeadline.applyAsLong(time);
        Entry entry = new Entry(key, Bytes.of(value.text()), deadline);
        sink.accept(entry);
        return entry.bytes();
    }

    private static Frame reply(RedisLink link, String command) {
        return checked(link, command, link.read());
    }

    private static Frame checked(RedisLink link, String command, Frame reply) {
        if (!reply.isError()) {
            return reply;
        }
        if (reply.text().equals(Job.REPLY_TOO_LARGE)) {
            throw new ServerException(Kind.TOO_LARGE, reply.text());
        }
        throw reply.text().matches("(MOVED|ASK) .*")
                ? RedisSource.resharding(link.address())
                : link.refusal(command, reply.text());
    }
}
