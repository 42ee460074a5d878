package dev.ringway.proxy.redis;

import static dev.ringway.proxy.redis.HintScripts.RECORDS;
import static dev.ringway.proxy.redis.RedisDialect.request;

import dev.ringway.net.resp.Frame;
import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.server.Control;
import dev.ringway.proxy.server.Delivery;
import dev.ringway.proxy.server.HintStore;
import dev.ringway.proxy.server.OwnKeys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Hands one Redis server's hints back to another: copies first, and then drops those that have not changed. */
final class RedisDelivery {
    private static final int KEYS_AT_ONCE = 200;
    private static final int FIELDS = 5;
    private static final String DONE = "1";
    private static final String DOUBTED = "2";

    private final Delivery delivery;
    private final String hints;
    private final String values;

    RedisDelivery(Delivery delivery) {
        this.delivery = delivery;
        hints = OwnKeys.HINTS + delivery.name;
        values = HintScripts.values(delivery.name);
    }

    private interface Applier {
        /** Gives the result of each hint. */
        List<String> apply(List<String> fields) throws IOException;
    }

    private interface Page {
        void take(List<String> keys) throws IOException;
    }

    void run() throws IOException {
        Frame idle = new Frame(delivery.standIn.call(request("OBJECT", "IDLETIME", hints)));
        if (!delivery.attended && idle.isInteger() && idle.integer() > HintStore.UNATTENDED.toSeconds()) {
            eachPage(keys ->
                    handBack(keys, fields -> fields.stream().map(any -> DOUBTED).toList()));
            return;
        }
        Applier owner;
        try {
            owner = open(delivery.owner);
        } catch (Control.Refusal e) {
            eachPage(keys -> keys.forEach(key -> delivery.stuck(key, String.valueOf(e.getMessage()))));
            return;
        }
        eachPage(keys -> handBack(keys, owner));
    }

    private void eachPage(Page page) throws IOException {
        String cursor = "0";
        do {
            List<Frame> reply = RedisDialect.call(
                            delivery.standIn, request("HSCAN", hints, cursor, "COUNT", "" + KEYS_AT_ONCE))
                    .items();
            cursor = reply.get(0).text();
            List<String> pairs = texts(reply.get(1));
            page.take(IntStream.range(0, pairs.size() / 2)
                    .mapToObj(i -> pairs.get(2 * i))
                    .toList());
        } while (!cursor.equals("0"));
    }

    // Large values come a few at a time.
    private void handBack(List<String> keys, Applier owner) throws IOException {
        for (int done = 0; done < keys.size(); ) {
            List<String> fields = texts(HintScripts.FETCH.call(
                    delivery.standIn, List.of(hints), join(values, keys.subList(done, keys.size()))));
            List<String> results = owner.apply(fields);
            List<String> dropped = new ArrayList<>();
            for (int at = 0; at < fields.size(); at += FIELDS, done++) {
                String result = results.get(at / FIELDS);
                switch (result) {
                    case DONE -> delivery.handed(fields.get(at), Long.parseLong(fields.get(at + 1)));
                    case DOUBTED -> delivery.doubted();
                    default -> {
                        delivery.stuck(fields.get(at), Control.words(Bytes.of(result)));
                        continue;
                    }
                }
                dropped.addAll(List.of(fields.get(at), fields.get(at + 1), result));
            }
            HintScripts.DROP.call(delivery.standIn, List.of(hints), join(values, dropped));
        }
    }

    /** Deletes each key by a hint of no value that is just older than the true one, which so counts if it comes. */
    static void erase(Control owner, Map<String, Long> stamps) throws IOException {
        Applier applier = open(owner);
        List<String> fields = new ArrayList<>();
        stamps.forEach((key, stamp) -> fields.addAll(List.of(key, Long.toString(stamp - 1), "0", "none", "")));
        for (int from = 0; from < fields.size(); from += FIELDS * KEYS_AT_ONCE) {
            applier.apply(fields.subList(from, Math.min(fields.size(), from + FIELDS * KEYS_AT_ONCE)));
        }
    }

    private static Applier open(Control owner) throws IOException {
        String token = HintScripts.OPEN
                .call(owner, RECORDS, List.of(UUID.randomUUID().toString()))
                .text();
        return fields -> texts(HintScripts.APPLY.call(owner, RECORDS, join(token, fields)));
    }

    private static List<String> texts(Frame array) {
        return array.items().stream().map(Frame::text).toList();
    }

    private static List<String> join(String first, List<String> rest) {
        return Stream.concat(Stream.of(first), rest.stream()).toList();
    }
}
