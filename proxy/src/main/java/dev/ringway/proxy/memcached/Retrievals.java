package dev.ringway.proxy.memcached;

import dev.ringway.net.memcache.TextReplyScanner;
import dev.ringway.net.memcache.TextRequest;
import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.route.Access;
import dev.ringway.proxy.route.Part;
import dev.ringway.proxy.route.Plan;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Splits {@code get}, {@code gets}, {@code gat} and {@code gats} by server, and merges the items in the keys' order. */
final class Retrievals {
    static final byte[] END = Bytes.of("END\r\n");

    private static final int KEY_AT = "VALUE ".length();
    // memcached may close a connection on a longer line, unless it is a get.
    private static final int LONGEST_TOUCHING_LINE = 1000;

    private Retrievals() {}

    /** Fills an empty plan and returns it, or returns null if the client must wait. */
    static @Nullable Plan fill(Plan plan, TextRequest request, LongUnaryOperator shortLife) {
        int first = request.verb().firstKey();
        boolean touches = first > 1;
        Part[] partOfKey = new Part[request.count() - first];
        for (int word = first; word < request.count(); word++) {
            Part part = plan.add(
                    request.bytes(), request.start(word), request.end(word), touches ? Access.WRITE : Access.READ);
            if (part == null) {
                return null;
            }
            partOfKey[word - first] = part;
        }
        for (Part part : plan.parts()) {
            part.setMiss(END);
            request.addWordsTo(part.frame(), first, part.isLent() ? shortLife : null);
        }
        Bytes keys = new Bytes(request.end() - request.start());
        for (int word = first; word < request.count(); word++) {
            partOfKey[word - first].frame().add(' ').add(request.bytes(), request.start(word), request.end(word));
            keys.add(request.bytes(), request.start(word), request.end(word)).add(' ');
        }
        for (Part part : plan.parts()) {
            if (part.frame().endLine().size() > LONGEST_TOUCHING_LINE && touches) {
                return plan.answering(Bytes.of("CLIENT_ERROR line too long\r\n"));
            }
        }
        return plan.merging(out -> interleave(plan.parts(), partOfKey, keys, out));
    }

    // A server that answers with an error only makes its own keys miss.
    private static void interleave(List<Part> parts, Part[] partOfKey, Bytes keys, Bytes out) {
        int[] cursors = new int[parts.size()];
        int keyFrom = 0;
        for (Part part : partOfKey) {
            int keyTo = Bytes.indexOf(keys.array(), keyFrom, keys.size(), ' ') + 1;
            byte[] reply = part.reply();
            int at = cursors[part.index()];
            int nameTo = Math.min(reply.length, at + KEY_AT + keyTo - keyFrom);
            if (TextReplyScanner.isItem(reply, at, reply.length)
                    && Arrays.equals(reply, at + KEY_AT, nameTo, keys.array(), keyFrom, keyTo)) {
                cursors[part.index()] = TextReplyScanner.endOfItem(reply, at, reply.length);
                out.add(reply, at, cursors[part.index()]);
            }
            keyFrom = keyTo;
        }
        out.add(END);
    }
}
