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
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A plain client's command on keys of several slots, run as one command for each slot. */
final class Split {
    static final Set<Command> COMMANDS =
            EnumSet.of(Command.MGET, Command.DEL, Command.UNLINK, Command.EXISTS, Command.TOUCH);

    private final StoreFrontend client;
    private final Command command;
    private final List<byte[]> keys;
    private final Reply reply;
    private final Frame[] values;
    private int unanswered;
    private long sum;
    private long valueBytes;
    private boolean partlyDone;
    private byte @Nullable [] error;

    Split(StoreFrontend client, Command command, Single whole) {
        this.client = client;
        this.command = command;
        keys = whole.keys();
        reply = new Reply(client, whole.bytes());
        values = new Frame[command == Command.MGET ? keys.size() : 0];
    }

    void start() {
        Map<Integer, List<Integer>> placesBySlot = new HashMap<>();
        for (int place = 0; place < keys.size(); place++) {
            placesBySlot
                    .computeIfAbsent(SlotTable.slotOf(keys.get(place)), slot -> new ArrayList<>(1))
                    .add(place);
        }
        unanswered = placesBySlot.size();
        for (List<Integer> places : placesBySlot.values()) {
            RespWriter part = new RespWriter().array(1 + places.size()).bulk(command.label());
            places.forEach(place -> part.bulk(keys.get(place)));
            Single job = new Single(command, Request.parse(part.toArray()), client.isResp3());
            client.backend.router().submit(job, client.routing, result -> take(places, result));
        }
    }

    private void take(List<Integer> places, byte[] result) {
        Frame frame = new Frame(result);
        valueBytes += result.length;
        if (frame.isError()) {
            error = result;
            partlyDone |= frame.text().equals(Failures.UNKNOWN);
        } else if (frame.isInteger()) {
            sum += frame.integer();
            partlyDone |= command.writes() && frame.integer() > 0;
        } else if (valueBytes > Job.MAX_REPLY_BYTES) {
            error = Failures.error(Job.REPLY_TOO_LARGE);
        } else {
            List<Frame> items = frame.items();
            for (int item = 0; item < items.size(); item++) {
                values[places.get(item)] = items.get(item);
            }
        }
        if (--unanswered == 0) {
            reply.complete(error == null ? whole() : partlyDone ? partly(error) : error);
        }
    }

    private byte[] whole() {
        RespWriter out = new RespWriter(new Bytes((int) valueBytes), false);
        if (command != Command.MGET) {
            return out.integer(sum).toArray();
        }
        out.array(values.length);
        for (Frame value : values) {
            value.addTo(out.bytes());
        }
        return out.toArray();
    }

    /** Returns an error that no client takes to mean that nothing happened. */
    static byte[] partly(byte[] error) {
        return Failures.error("ERR only some keys may have been deleted: " + new Frame(error).text());
    }
}
