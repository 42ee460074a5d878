package dev.ringway.proxy.redis;

import dev.ringway.net.command.Command;
import dev.ringway.net.command.Keys;
import dev.ringway.net.resp.Frame;
import dev.ringway.net.resp.Request;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.route.Part;
import dev.ringway.proxy.route.Plan;
import dev.ringway.proxy.server.Server;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The commands between {@code MULTI} and {@code EXEC}. They wait here, so that each server gets its part in one piece. */
final class Transaction {
    static final byte[] MULTI = RedisDialect.request("MULTI");
    static final byte[] EXEC = RedisDialect.request("EXEC");
    private static final int OVERHEAD = 128;

    private record Queued(Command command, Request request) {}

    private final List<Queued> queue = new ArrayList<>();
    private long bytes;
    private boolean doomed;

    /** Returns false if it would grow past the limit. */
    boolean add(Command command, Request request, int limit) {
        long size = request.end() - request.start() + OVERHEAD + 8L * request.count();
        if (!doomed && bytes + size <= limit) {
            bytes += size;
            queue.add(new Queued(command, request.copy()));
            return true;
        }
        return doomed;
    }

    long bytes() {
        return bytes;
    }

    void doom() {
        doomed = true;
        queue.clear();
        bytes = 0;
    }

    boolean isDoomed() {
        return doomed;
    }

    /**
     * Fills an empty plan with one transaction a server, or returns null if the client must wait.
     *
     * @param watched a server that gets a transaction even if no command goes there
     */
    @Nullable
    Plan fill(Plan whole, BiFunction<Command, Request, @Nullable Plan> planner, @Nullable Server watched) {
        List<Plan> steps = new ArrayList<>();
        Map<Part, List<Part>> carried = new LinkedHashMap<>();
        if (watched != null) {
            Part outer = whole.add(watched);
            if (outer == null) {
                return null;
            }
            carried.put(outer, new ArrayList<>());
        }
        for (Queued queued : queue) {
            Plan step = planner.apply(queued.command, queued.request);
            if (step == null) {
                return null;
            }
            if (step.parts().isEmpty() && queued.command.keys() != Keys.NONE) {
                return abort(whole, step);
            }
            steps.add(step);
            for (Part part : step.parts()) {
                carried.computeIfAbsent(whole.adopt(part), outer -> new ArrayList<>())
                        .add(part);
            }
        }
        carried.forEach(Transaction::frame);
        return whole.merging(out -> merge(whole, steps, carried, out));
    }

    // Redis would have run the refused command, so the rest must not run without it.
    private static Plan abort(Plan whole, Plan refused) {
        Bytes error = new Bytes();
        refused.merge(error);
        return KeyedPlans.refuse(
                whole, "EXECABORT Transaction discarded because of: " + new Frame(error.toArray()).text());
    }

    private static void frame(Part outer, List<Part> inner) {
        outer.frame().add(MULTI);
        inner.forEach(
                part -> outer.frame().add(part.frame().array(), 0, part.frame().size()));
        outer.frame().add(EXEC);
        outer.setRequests(inner.size() + 2);
    }

    private static void merge(Plan whole, List<Plan> steps, Map<Part, List<Part>> carried, Bytes out) {
        for (Part outer : whole.parts()) {
            Frame reply = new Frame(outer.reply());
            List<Part> inner = carried.getOrDefault(outer, List.of());
            boolean alone = whole.parts().size() == 1;
            if (reply.isNull() || (alone && reply.isError() && (outer.writes() || !whole.mayMiss()))) {
                reply.addTo(out);
                return;
            }
            List<Frame> results = reply.isError() ? List.of() : reply.items();
            for (int i = 0; i < inner.size(); i++) {
                if (reply.isError()) {
                    whole.fail(inner.get(i), outer.reply());
                } else {
                    inner.get(i).setReply(results.get(i).toArray());
                }
            }
        }
        new RespWriter(out, false).array(steps.size());
        steps.forEach(step -> step.merge(out));
    }
}
