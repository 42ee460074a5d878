package dev.ringway.store.frontend;

import dev.ringway.net.command.Command;
import dev.ringway.net.frontend.Reply;
import dev.ringway.net.resp.Frame;
import dev.ringway.net.resp.Request;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.net.wire.Bytes;
import dev.ringway.plan.SlotTable;
import dev.ringway.store.job.Job;
import dev.ringway.store.job.Single;
import dev.ringway.store.route.Failures;
import dev.ringway.store.route.Router;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A plain client's command on keys of several slots, run as one command for each slot. If the keys are many, they go a
 * share at a time, and the connection's later commands wait until the last has gone.
 */
final class Split {
    private static final Set<Command> COMMANDS =
            EnumSet.of(Command.MGET, Command.DEL, Command.UNLINK, Command.EXISTS, Command.TOUCH);
    private static final int KEYS_IN_FLIGHT = 1024;
    private static final int KEYS_IN_FLIGHT_IF_CROWDED = 16;

    private final StoreFrontend client;
    private final Command command;
    private final Request request;
    private final Reply reply;

    // For each key, its slot and then its place in the request, in ascending order.
    private final long[] keys;
    private Frame[] values;
    private int sent;
    private int inFlight;
    private boolean sending;
    private boolean holding;
    private long sum;
    private long valueBytes;
    private boolean partlyDone;
    private byte @Nullable [] error;

    /** Keeps the request. */
    Split(StoreFrontend client, Command command, Request request) {
        this.client = client;
        this.command = command;
        this.request = request;
        keys = new long[request.count() - 1];
        Arrays.setAll(keys, place -> (long) slotOf(request, place) << Integer.SIZE | place);
        Arrays.sort(keys);
        values = new Frame[command == Command.MGET ? keys.length : 0];
        reply = new Reply(client, request.end());
    }

    /** Returns whether the command can be split, and its keys lie in several slots. */
    static boolean applies(Command command, Request request) {
        if (request.count() <= 2 || !COMMANDS.contains(command)) {
            return false;
        }
        int first = slotOf(request, 0);
        return IntStream.range(1, request.count() - 1).anyMatch(place -> slotOf(request, place) != first);
    }

    private static int slotOf(Request request, int place) {
        return SlotTable.slotOf(request.argument(1 + place));
    }

    void start() {
        advance();
        if (hasUnsent()) {
            holding = true;
            client.hold();
        }
    }

    private boolean hasUnsent() {
        return sent < keys.length && error == null;
    }

    private void advance() {
        Router router = client.backend.router();
        sending = true;
        while (hasUnsent() && inFlight < (router.isCrowded() ? KEYS_IN_FLIGHT_IF_CROWDED : KEYS_IN_FLIGHT)) {
            sendNextSlot(router);
        }
        sending = false;
        if (holding && !hasUnsent()) {
            holding = false;
            client.release();
        }
        if (inFlight > 0) {
            return;
        }
        if (error == null) {
            reply.complete(whole());
        } else {
            reply.complete(partlyDone ? partly(error) : error);
        }
    }

    private void sendNextSlot(Router router) {
        int from = sent;
        while (sent < keys.length && keys[sent] >> Integer.SIZE == keys[from] >> Integer.SIZE) {
            sent++;
        }
        int count = sent - from;
        RespWriter part = new RespWriter().array(1 + count).bulk(command.label());
        for (int key = from; key < sent; key++) {
            int argument = 1 + (int) keys[key];
            request.addArgumentsTo(part.bytes(), argument, argument + 1);
        }
        inFlight += count;
        Single job = new Single(command, Request.parse(part.toArray()), client.isResp3());
        router.submit(job, client.routing, () -> error == null && reply.isWanted(), result -> {
            take(from, result);
            inFlight -= count;
            if (!sending) {
                advance();
            }
        });
    }

    private void take(int from, byte[] result) {
        Frame frame = new Frame(result);
        if (frame.isError()) {
            fail(result);
            partlyDone |= frame.text().equals(Failures.UNKNOWN);
        } else if (frame.isInteger()) {
            sum += frame.integer();
            partlyDone |= command.writes() && frame.integer() > 0;
        } else if (error == null) {
            keep(from, frame, result.length);
        }
    }

    private void keep(int from, Frame part, int bytes) {
        valueBytes += bytes;
        if (valueBytes > Job.MAX_REPLY_BYTES || !reply.keepPart(bytes)) {
            fail(Failures.error(Job.REPLY_TOO_LARGE));
            return;
        }
        List<Frame> items = part.items();
        for (int item = 0; item < items.size(); item++) {
            values[(int) keys[from + item]] = items.get(item);
        }
    }

    private void fail(byte[] cause) {
        error = error == null ? cause : error;
        values = new Frame[0];
    }

    private Bytes whole() {
        if (command != Command.MGET) {
            return new RespWriter().integer(sum).bytes();
        }
        RespWriter out = new RespWriter(new Bytes((int) valueBytes), false).array(values.length);
        for (Frame value : values) {
            value.addTo(out.bytes());
        }
        values = new Frame[0];
        return out.bytes();
    }

    /** Returns an error that no client takes to mean that nothing happened. */
    static byte[] partly(byte[] error) {
        return Failures.error("ERR only some keys may have been deleted: " + new Frame(error).text());
    }
}
