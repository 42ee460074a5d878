package dev.ringway.proxy.redis;

import dev.ringway.net.command.Command;
import dev.ringway.net.command.Errors;
import dev.ringway.net.resp.Frame;
import dev.ringway.net.resp.ReplyScanner;
import dev.ringway.net.resp.Request;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.route.Access;
import dev.ringway.proxy.route.Part;
import dev.ringway.proxy.route.Plan;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans for commands with keys. Six are split by server; the keys of any other must be on one. */
final class KeyedPlans {
    private static final Set<Command> SCRIPTS = EnumSet.of(
            Command.EVAL, Command.EVAL_RO, Command.EVALSHA, Command.EVALSHA_RO, Command.FCALL, Command.FCALL_RO);
    // In any unit, Redis takes it and Lua can count it.
    private static final long LONGEST_LIFE = 9_000_000_000_000L;

    private KeyedPlans() {}

    /** Fills an empty plan and returns it, or returns null if the client must wait. */
    static @Nullable Plan fill(Plan plan, Command command, Request request, boolean resp3) {
        if (command == Command.MSET && request.count() % 2 == 0) {
            return refuse(plan, Errors.wrongArity("mset"));
        }
        int[] keys = command.keys().in(request);
        if (keys.length == 0) {
            return refuse(plan, "ERR " + command + " must name at least one key, by which the proxy picks its server");
        }
        byte[] miss = command == Command.MGET ? Misses.nil(resp3) : Misses.of(command, request, resp3);
        boolean splits = switch (command) {
            case MGET, MSET, DEL, UNLINK, EXISTS, TOUCH -> true;
            default -> false;
        };
        Access access = command.writes()
                ? replaces(command, request) ? Access.REPLACE : Access.WRITE
                : miss != null && (splits || keys.length == 1) ? Access.READ : Access.INSPECT;
        Part[] partOfKey = new Part[keys.length];
        for (int i = 0; i < keys.length; i++) {
            Part part = plan.add(request.bytes(), request.start(keys[i]), request.end(keys[i]), access);
            if (part == null) {
                return null;
            }
            part.setMiss(miss);
            partOfKey[i] = part;
        }
        if (splits) {
            return split(plan, command, request, partOfKey);
        }
        if (plan.parts().size() > 1) {
            return refuse(plan, Refusals.SPANS_SERVERS);
        }
        if (partOfKey[0].isHinted() && (SCRIPTS.contains(command) || RedisClient.blocks(command, request))) {
            return refuse(plan, Refusals.NEEDS_OWNER);
        }
        partOfKey[0].frame().add(request.bytes(), request.start(), request.end());
        return plan;
    }

    // A write that failed would leave a hint with no value, which deletes the key. So anything odd counts as building.
    private static boolean replaces(Command command, Request request) {
        return switch (command) {
            case DEL, UNLINK, MSET -> true;
            case SETEX, PSETEX -> isLife(request, 2);
            case SET ->
                request.count() == 3
                        || (request.count() == 5
                                && Stream.of("ex", "px", "exat", "pxat").anyMatch(unit -> request.is(3, unit))
                                && isLife(request, 4));
            default -> false;
        };
    }

    private static boolean isLife(Request request, int argument) {
        long life = request.integer(argument).orElse(0);
        return life > 0 && life < LONGEST_LIFE;
    }

    static Plan refuse(Plan plan, String error) {
        return plan.answering(new RespWriter().error(error).toArray());
    }

    private static Plan split(Plan plan, Command command, Request request, Part[] partOfKey) {
        int step = command == Command.MSET ? 2 : 1;
        List<Part> parts = plan.parts();
        for (Part part : parts) {
            new RespWriter(part.frame(), false).array(1 + step * part.keys()).bulk(command.name());
        }
        for (int i = 0; i < partOfKey.length; i++) {
            request.addArgumentsTo(partOfKey[i].frame(), 1 + i * step, 1 + (i + 1) * step);
        }
        return switch (command) {
            case MGET -> plan.unlessFailed(out -> interleave(parts, partOfKey, out));
            case MSET -> plan.agreeing();
            default -> summing(plan);
        };
    }

    private static Plan summing(Plan plan) {
        return plan.unlessFailed(out -> new RespWriter(out, false)
                .integer(plan.parts().stream()
                        .mapToLong(part -> new Frame(part.reply()).integer())
                        .sum()));
    }

    // The reply of a part that missed is one null, which serves for each of its keys.
    private static void interleave(List<Part> parts, Part[] partOfKey, Bytes out) {
        int[] cursors = new int[parts.size()];
        for (Part part : parts) {
            byte[] reply = part.reply();
            cursors[part.index()] = reply[0] == '*' ? Bytes.indexOf(reply, 0, reply.length, '\n') + 1 : 0;
        }
        new RespWriter(out, false).array(partOfKey.length);
        ReplyScanner scanner = new ReplyScanner();
        for (Part part : partOfKey) {
            byte[] reply = part.reply();
            int from = cursors[part.index()];
            int to = scanner.scan(reply, from, reply.length);
            out.add(reply, from, to);
            cursors[part.index()] = from == 0 ? 0 : to;
        }
    }
}
