package dev.ringway.proxy.redis;

import static dev.ringway.proxy.redis.HintScripts.onOwner;
import static dev.ringway.proxy.redis.HintScripts.onStandIn;
import static dev.ringway.proxy.redis.RedisDialect.request;

import dev.ringway.net.command.Command;
import dev.ringway.net.command.Commands;
import dev.ringway.net.resp.Frame;
import dev.ringway.net.resp.Request;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.server.Control;
import dev.ringway.proxy.server.Delivery;
import dev.ringway.proxy.server.Handoff;
import dev.ringway.proxy.server.HintStore;
import dev.ringway.proxy.server.Link;
import dev.ringway.proxy.server.OwnKeys;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Hints on Redis. A sorted set on the stand-in gives each key's stamp, by the stand-in's clock. The values lie under
 * names of their own, so no key of the stand-in or of another program is ever read or overwritten in their place. A
 * write runs unchanged, in a transaction that gives the values their true names for just that long.
 */
final class RedisHints implements HintStore {
    private static final List<String> NEEDED = List.of("rename", "zscore", "dump", "restore", "time");
    private static final List<String> REFUSALS =
            List.of(BUILDS_ON_UNKNOWN, FULL, "its stand-in is standing in for another pool's server of that name");

    @Override
    public Optional<String> objection(Control standIn) throws IOException {
        Frame reply = new Frame(standIn.call(HintScripts.request(HintScripts.TRIAL, List.of(OwnKeys.ASIDE), NEEDED)));
        if (reply.isError()) {
            return Optional.of(RedisDialect.complaint(reply.toArray()));
        }
        List<Frame> errors = reply.items();
        for (int i = 0; i < NEEDED.size(); i++) {
            if (errors.get(i).text().matches("(?is).*(unknown|can't run|permission).*")) {
                return Optional.of("it refuses the command " + NEEDED.get(i));
            }
        }
        return Optional.empty();
    }

    @Override
    public boolean visitsSeveralKeys() {
        return true;
    }

    @Override
    public void send(Link standIn, Visit visit, Outcome outcome) {
        List<String> keys = List.copyOf(visit.keys().keySet());
        StringBuilder uses = new StringBuilder();
        visit.keys().values().forEach(use -> uses.append(use == Use.READ ? 'R' : use == Use.CHANGE ? 'C' : 'P'));
        List<String> arguments = List.of(uses.toString(), Long.toString(visit.trustedSince()));
        Function<String, byte[]> scripts = script -> onStandIn(script, visit.owner(), keys, arguments);
        byte[] read = visit.mayMiss() && uses.toString().equals("R") ? readOfValue(visit) : null;
        if (read != null) {
            standIn.sendAll(
                    new Bytes().add(scripts.apply(HintScripts.TRUSTED)).add(read),
                    2,
                    outcome::failed,
                    replies -> answerRead(replies, outcome));
            return;
        }
        boolean transaction = visit.requests() > 1;
        Bytes frame = new Bytes(visit.frame().size() + 4096)
                .add(Transaction.MULTI)
                .add(scripts.apply(HintScripts.ENTER))
                .add(
                        visit.frame().array(),
                        transaction ? Transaction.MULTI.length : 0,
                        visit.frame().size() - (transaction ? Transaction.EXEC.length : 0))
                .add(scripts.apply(HintScripts.LEAVE))
                .add(Transaction.EXEC);
        int replies = visit.requests() + (transaction ? 2 : 4);
        standIn.sendAll(frame, replies, outcome::failed, all -> unwrap(all, transaction, outcome));
    }

    // A read of one key can name the value itself. That writes nothing, so it works on a server that is full.
    private static byte @Nullable [] readOfValue(Visit visit) {
        if (visit.requests() > 1) {
            return null;
        }
        Request request = Request.parse(visit.frame().toArray());
        Command command = Commands.named(request, 0);
        if (command == null || !Arrays.equals(command.keys().in(request), new int[] {1})) {
            return null;
        }
        RespWriter out = new RespWriter().array(request.count()).bulk(command.name());
        request.addArgumentsTo(
                out.bulk(HintScripts.values(visit.owner()) + request.text(1)).bytes(), 2, request.count());
        return out.toArray();
    }

    private static void answerRead(List<byte[]> replies, Outcome outcome) {
        Frame trusted = new Frame(replies.get(0));
        if (trusted.isError()) {
            outcome.refused("its stand-in refuses: " + RedisDialect.complaint(replies.get(0)), false);
        } else if (trusted.text().equals("1")) {
            outcome.answered(replies.get(1), 0);
        } else {
            outcome.refused(BUILDS_ON_UNKNOWN, true);
        }
    }

    private static void unwrap(List<byte[]> replies, boolean transaction, Outcome outcome) {
        Frame last = new Frame(replies.get(replies.size() - 1));
        if (!last.isArray()) {
            byte[] error = replies.stream()
                    .filter(reply -> new Frame(reply).isError())
                    .findFirst()
                    .orElse(last.toArray());
            outcome.refused("its stand-in refuses: " + RedisDialect.complaint(error), false);
            return;
        }
        List<Frame> results = last.items();
        Frame entered = results.get(0);
        Frame left = results.get(results.size() - 1);
        if (entered.isError() || left.isError()) {
            outcome.failed("a stand-in failed: " + Control.words((entered.isError() ? entered : left).toArray()));
        } else if (entered.isInteger()) {
            outcome.refused(REFUSALS.get((int) entered.integer() - 1), true);
        } else {
            RespWriter out = transaction ? new RespWriter().array(results.size() - 2) : new RespWriter();
            results.subList(1, results.size() - 1).forEach(result -> result.addTo(out.bytes()));
            outcome.answered(out.toArray(), entered.integer());
        }
    }

    @Override
    public byte[] askForHints(Owner owner) {
        return request("EXISTS", OwnKeys.HINTS + owner.name(), OwnKeys.ABOUT + owner.name());
    }

    // A user that may not ask could not have left any. A server that is busy says nothing about them.
    @Override
    public boolean hasHints(byte[] reply) {
        return !Bytes.startsWith(reply, 0, reply.length, ":0")
                && !Control.words(reply).matches("(NOPERM|ERR) .*");
    }

    @Override
    public byte[] attend(Owner owner) {
        return onStandIn(HintScripts.ATTEND, owner, List.of(), List.of());
    }

    @Override
    public void deliver(Delivery delivery) throws IOException {
        new RedisDelivery(delivery).run();
    }

    @Override
    public Map<String, Long> lastHanded(Control owner) throws IOException {
        return handedStamps(owner);
    }

    static Map<String, Long> handedStamps(Control owner) throws IOException {
        Frame reply = new Frame(owner.call(request("HGETALL", OwnKeys.HANDED)));
        List<Frame> fields = reply.isArray() ? reply.items() : List.of();
        Map<String, Long> stamps = new HashMap<>();
        for (int i = 0; i < fields.size(); i += 2) {
            if (fields.get(i).text().startsWith("last:")) {
                stamps.put(
                        fields.get(i).text().substring("last:".length()),
                        fields.get(i + 1).integer());
            }
        }
        return stamps;
    }

    @Override
    public void erase(Control owner, String standIn, Map<String, Long> stamps, boolean lost) throws IOException {
        RedisDelivery.erase(owner, standIn, stamps, lost);
    }

    @Override
    public byte @Nullable [] earlyMark(String standIn) {
        return null;
    }

    @Override
    public byte[] earlyWrite(String standIn, byte[] key, boolean replaces, boolean forced) {
        long stamp = replaces ? Handoff.stamp() : -Handoff.stamp();
        return onOwner(
                HintScripts.RECORD,
                standIn,
                List.of(Bytes.text(key, 0, key.length), Long.toString(stamp), forced ? "forced" : ""));
    }

    @Override
    public boolean tidyStandIn(Delivery delivery, long lastHanded) throws IOException {
        return new RedisDelivery(delivery).clean(lastHanded);
    }

    @Override
    public void tidyOwner(Control owner, List<String> standIns, boolean remember) throws IOException {
        String seconds = Long.toString(remember ? REMEMBERED.toSeconds() : 0);
        RedisDialect.call(owner, onOwner(HintScripts.TIDY, "", List.of(seconds)));
    }
}
