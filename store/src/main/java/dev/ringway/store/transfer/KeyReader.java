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

/** Reads every key of one server. A value and its expiry are read in one transaction, so that they belong together. */
final class KeyReader {
    private static final int KEYS_A_PAGE = 2000;
    private static final int KEYS_A_TRANSACTION = 64;
    // All of a round's requests must fit the sockets' buffers, since no reply is read until they are sent.
    private static final int REQUEST_BYTES = 128 << 10;
    private static final int BYTES_AROUND_A_KEY = 80;
    // Redis keeps all the replies that a client has yet to read, so rounds of large values are made short.
    private static final long REPLY_BYTES = 4 << 20;
    private static final Request MULTI = Request.of("MULTI");
    private static final Request EXEC = Request.of("EXEC");

    /** How to ask for a key's expiry, and turn the answer into a deadline. */
    record Expiry(String command, LongUnaryOperator toDeadline) {
        static final Expiry EXACT = new Expiry("PEXPIRETIME", LongUnaryOperator.identity());
    }

    private final Endpoint server;
    private final Expiry expiry;
    private final Consumer<Entry> sink;
    private final BiConsumer<byte[], String> leftOut;
    private int keysAPage = KEYS_A_PAGE;
    private int keysARound = 1;
    private int keysAwaited;

    KeyReader(Endpoint server, Expiry expiry, Consumer<Entry> sink, BiConsumer<byte[], String> leftOut) {
        this.server = server;
        this.expiry = expiry;
        this.sink = sink;
        this.leftOut = leftOut;
    }

    /** {@code anyTypes} says that the server may hold types that a store does not, which are then named and not fetched. */
    void readAll(boolean anyTypes) {
        String cursor = "0";
        do {
            List<Frame> page = page(cursor);
            cursor = page.get(0).text();
            List<byte[]> keys = page.get(1).items().stream()
                    .map(key -> Bytes.of(key.text()))
                    .toList();
            fetch(anyTypes ? storable(keys) : new ArrayDeque<>(keys));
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
        for (List<byte[]> group : groups) {
            link.send(MULTI);
            for (byte[] key : group) {
                link.send(Request.of(Bytes.of("DUMP"), key));
                link.send(Request.of(Bytes.of(expiry.command), key));
            }
            link.send(EXEC);
        }
        long asked = 0;
        long replyBytes = 1;
        for (List<byte[]> group : groups) {
            keysAwaited = group.size();
            replyBytes += receive(link, keys, group.size());
            asked += group.size();
        }
        return (int) Math.max(1, Math.min(Math.min(KEYS_A_PAGE, 2L * most), REPLY_BYTES * asked / replyBytes));
    }

    /** Neighbours in one slot share a transaction. A store lists its keys by slot, and so is asked far fewer times. */
    private static List<List<byte[]>> groups(Queue<byte[]> keys, int most) {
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
            if (slot != lastSlot || group.size() == KEYS_A_TRANSACTION) {
                group = new ArrayList<>();
                groups.add(group);
            }
            group.add(key);
            lastSlot = slot;
            requestBytes += 2L * key.length + BYTES_AROUND_A_KEY;
        }
        return groups;
    }

    private long receive(RedisLink link, Queue<byte[]> keys, int count) {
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
            byte[] key = keys.remove();
            if (!value.isNull()) {
                long deadline = time == -1 ? Entry.NO_DEADLINE : expiry.toDeadline.applyAsLong(time);
                Entry entry = new Entry(key, Bytes.of(value.text()), deadline);
                sink.accept(entry);
                bytes += entry.bytes();
            }
        }
        return bytes;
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
