package dev.ringway.proxy.route;

import dev.ringway.net.frontend.Reply;
import dev.ringway.net.wire.Bytes;
import dev.ringway.net.wire.ProtocolException;
import dev.ringway.proxy.server.Call;
import dev.ringway.proxy.server.Link;
import dev.ringway.proxy.server.Server;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A plan under way.
 *
 * <p>A moving key is deleted at its counterpart after the write and before the reply. Two proxies a step apart may
 * write it at once, each to another server; in this order, at most one of the two values is left.
 */
final class Exchange extends Reply {
    private final Dispatcher dispatcher;
    private final Routes routes;
    private final Plan plan;
    private final @Nullable Silence silence;
    private final Runnable done;
    private int awaited = 1;

    Exchange(Dispatcher dispatcher, Plan plan, @Nullable Silence silence, Runnable done) {
        super(dispatcher.client, size(plan));
        this.dispatcher = dispatcher;
        this.plan = plan;
        this.silence = silence;
        this.done = done;
        routes = dispatcher.routes();
    }

    private static int size(Plan plan) {
        int size = 0;
        for (Part part : plan.parts()) {
            size += part.frame().size();
        }
        return size;
    }

    void start() {
        routes.count(dispatcher.client.loop(), 1);
        if (plan.parts().size() > 1) {
            dispatcher.routing.fragments.add(plan.parts().size());
        }
        for (Part part : plan.parts()) {
            awaited++;
            String fault = part.fault();
            if (fault == null) {
                send(part);
            } else {
                fail(part, fault);
            }
        }
        arrive();
    }

    private void send(Part part) {
        Link link = part.link == null ? dispatcher.link(part.server()) : part.link;
        for (int i = 1; i < part.requests; i++) {
            link.send(Call.IGNORED, Forward.NOTHING);
        }
        link.send(new Sent(part), part.frame().array(), 0, part.frame().size());
        for (Part.Write write : part.writes) {
            int seconds = dispatcher.config().failing().standInSeconds();
            byte[] request = write.route().lent() ? dispatcher.dialect().shortenLife(write.key(), seconds) : null;
            if (request != null) {
                link.send(Call.IGNORED, request);
            }
        }
    }

    private void fail(Part part, String cause) {
        if (part.flushes && !dispatcher.isLost()) {
            part.server().health().oweAllItsRanges();
        }
        part.setReply(dispatcher.failure(cause, part.miss));
        finish(part);
    }

    private void finish(Part part) {
        for (Part.Write write : part.writes) {
            dispatcher.routing.leases.written(write.key());
            Server counterpart = write.route().counterpart();
            if (counterpart != null) {
                awaited++;
                dispatcher.detours.delete(counterpart, write.key(), this::arrive);
            }
        }
        arrive();
    }

    private void arrive() {
        if (--awaited > 0) {
            return;
        }
        routes.count(dispatcher.client.loop(), -1);
        Bytes out = dispatcher.client.loop().scratch();
        try {
            plan.merge(out);
        } catch (ProtocolException | IndexOutOfBoundsException | NumberFormatException e) {
            out.clear().add(dispatcher.dialect().error("a server's reply does not fit the request"));
        }
        complete(silence != null && silence.hides(out.array(), 0, out.size()) ? out.clear() : out);
        done.run();
    }

    private final class Sent implements Call {
        private final Part part;

        Sent(Part part) {
            this.part = part;
        }

        @Override
        public void answered(byte[] bytes, int from, int to) {
            part.setReply(Arrays.copyOfRange(bytes, from, to));
            finish(part);
        }

        @Override
        public void failed(String cause) {
            // An interrupted wait is no failure of the server, and must not take it out of service.
            if (part.link == null || !part.server().health().isUp()) {
                part.writes.forEach(write -> part.server().health().owe(write.key()));
            }
            fail(part, part.writes() || part.flushes ? Dispatcher.unknownOutcome(cause) : cause);
        }
    }
}
