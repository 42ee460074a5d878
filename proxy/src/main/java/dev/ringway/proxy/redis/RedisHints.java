package dev.ringway.proxy.redis;

import static dev.ringway.proxy.redis.RedisDialect.request;

import dev.ringway.net.resp.Frame;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.server.Control;
import dev.ringway.proxy.server.Delivery;
import dev.ringway.proxy.server.HintStore;
import dev.ringway.proxy.server.Link;
import dev.ringway.proxy.server.OwnKeys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Hints on Redis. A hash on the stand-in gives each key's stamp, by the stand-in's clock. The values lie under names of
 * their own, so no key of the stand-in or of another program is ever read or overwritten in their place. A request runs
 * unchanged, in a transaction that gives the values their true names for just that long.
 */
final class RedisHints implements HintStore {
    @Override
    public boolean visitsSeveralKeys() {
        return true;
    }

    @Override
    public void send(Link standIn, Visit visit, Outcome outcome) {
        List<String> keys = new ArrayList<>(List.of(OwnKeys.HINTS + visit.owner()));
        StringBuilder uses = new StringBuilder();
        visit.keys().forEach((key, use) -> {
            keys.add(key);
            uses.append(use == Use.READ ? 'R' : use == Use.CHANGE ? 'C' : 'P');
        });
        List<String> arguments =
                List.of(HintScripts.values(visit.owner()), uses.toString(), Long.toString(visit.trustedSince()));
        boolean transaction = visit.requests() > 1;
        Bytes frame = new Bytes(visit.frame().size() + 2048)
                .add(Transaction.MULTI)
                .add(HintScripts.ENTER.request(keys, arguments))
                .add(
                        visit.frame().array(),
                        transaction ? Transaction.MULTI.length : 0,
                        visit.frame().size() - (transaction ? Transaction.EXEC.length : 0))
                .add(HintScripts.LEAVE.request(keys, arguments))
                .add(Transaction.EXEC);
        int replies = visit.requests() + (transaction ? 2 : 4);
        standIn.sendAll(frame, replies, outcome::failed, all -> unwrap(all, transaction, outcome));
    }

    private static void unwrap(List<byte[]> replies, boolean transaction, Outcome outcome) {
        Frame last = new Frame(replies.get(replies.size() - 1));
        if (!last.isArray()) {
            byte[] error = replies.stream()
                    .filter(reply -> new Frame(reply).isError())
                    .findFirst()
                    .orElse(last.toArray());
            outcome.refused("its stand-in refuses: " + RedisDialect.complaint(error));
            return;
        }
        List<Frame> results = last.items();
        Frame entered = results.get(0);
        Frame left = results.get(results.size() - 1);
        if (entered.isError() || left.isError()) {
            outcome.failed("a stand-in failed: " + Control.words((entered.isError() ? entered : left).toArray()));
        } else if (entered.isInteger()) {
            outcome.refused(entered.integer() == 1 ? BUILDS_ON_UNKNOWN : FULL);
        } else {
            RespWriter out = transaction ? new RespWriter().array(results.size() - 2) : new RespWriter();
            results.subList(1, results.size() - 1).forEach(result -> result.addTo(out.bytes()));
            outcome.answered(out.toArray(), entered.integer());
        }
    }

    @Override
    public byte[] askForHints(String owner) {
        return request("EXISTS", OwnKeys.HINTS + owner);
    }

    // A user that may not ask could not have left any. A server that is busy says nothing about them.
    @Override
    public boolean hasHints(byte[] reply) {
        return !Bytes.startsWith(reply, 0, reply.length, ":0")
                && !Control.words(reply).matches("(NOPERM|ERR) .*");
    }

    @Override
    public void deliver(Delivery delivery) throws IOException {
        new RedisDelivery(delivery).run();
    }

    @Override
    public void erase(Control owner, Map<String, Long> stamps) throws IOException {
        RedisDelivery.erase(owner, stamps);
    }

    @Override
    public byte @Nullable [] earlyMark() {
        return null;
    }

    @Override
    public byte[] beforeEarlyWrite(byte[] key) {
        return HintScripts.RECORD.request(List.of(OwnKeys.WRITTEN), List.of(Bytes.text(key, 0, key.length)));
    }

    @Override
    public void tidyStandIn(Control standIn, String owner) {}

    @Override
    public void tidyOwner(Control owner, boolean remember) throws IOException {
        HintScripts.TIDY.call(
                owner, HintScripts.RECORDS, List.of(Long.toString(remember ? REMEMBERED.toSeconds() : 0)));
    }
}
