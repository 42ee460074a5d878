package dev.ringway.proxy.route;

import dev.ringway.net.frontend.Reply;
import dev.ringway.net.wire.Bytes;
import dev.ringway.net.wire.ProtocolException;
import dev.ringway.proxy.server.Call;
import dev.ringway.proxy.server.Handoff;
import dev.ringway.proxy.server.Link;
import dev.ringway.proxy.server.Server;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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
    private long heldBytes;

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
        if (plan.patienceMillis > 0) {
            dispatcher.client.loop().schedule(plan.patienceMillis, this::giveUp);
        }
        arrive();
    }

    private void giveUp() {
        plan.parts().forEach(part -> fail(part, "no reply in time"));
    }

    private void send(Part part) {
        Link link = part.link == null ? dispatcher.link(part.server()) : part.link;
        Sent sent = new Sent(part);
        if (part.hinted != null) {
            part.hinted
                    .handoff()
                    .visit(part.server(), link, part.uses, part.frame(), part.requests, part.miss != null, sent);
            return;
        }
        for (Part.Write write : part.writes) {
            if (write.route().kind() == Route.Kind.EARLY) {
                Server standIn = routes.standIn(routes.position(write.key(), 0, write.key().length));
                sent.onSuccess(part.server().handoff().recordEarly(link, standIn, write.key(), write.replaces()));
            }
        }
        for (int i = 1; i < part.requests; i++) {
            link.send(Call.IGNORED, Forward.NOTHING);
        }
        link.send(sent, part.frame().array(), 0, part.frame().size());
        for (Part.Write write : part.writes) {
            int seconds = dispatcher.config().failing().standInSeconds();
            boolean lent = write.route().kind() == Route.Kind.LENT;
            byte[] request = lent ? dispatcher.dialect().shortenLife(write.key(), seconds) : null;
            if (request != null) {
                link.send(Call.IGNORED, request);
            }
        }
    }

    private void fail(Part part, String cause) {
        if (part.finished) {
            return;
        }
        if (part.flushes && !dispatcher.isLost()) {
            part.server().health().oweAllItsRanges();
        }
        part.setReply(dispatcher.failure(cause, part.miss, part.missing));
        finish(part);
    }

    private void finish(Part part) {
        part.finished = true;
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
            if (dispatcher.held.remove(this, heldBytes)) {
                plan.merge(out);
            }
        } catch (ProtocolException | IndexOutOfBoundsException | NumberFormatException e) {
            out.clear().add(dispatcher.dialect().error("a server's reply does not fit the request"));
        }
        complete(silence != null && out.size() > 0 && silence.hides(out.array(), 0, out.size()) ? out.clear() : out);
        done.run();
    }

    /** Lets go of the replies that have come. */
    void dropReplies() {
        plan.parts().forEach(part -> part.setReply(Forward.NOTHING));
    }

    private final class Sent implements Handoff.Caller {
        private final Part part;
        private List<Runnable> successes = List.of();

        Sent(Part part) {
            this.part = part;
        }

        void onSuccess(Runnable action) {
            successes = successes.isEmpty() ? new ArrayList<>() : successes;
            successes.add(action);
        }

        @Override
        public void answered(byte[] bytes, int from, int to) {
            if (part.finished) {
                return;
            }
            if (!successes.isEmpty() && !dispatcher.dialect().isError(bytes, from, to)) {
                successes.forEach(Runnable::run);
            }
            if (awaited == 1 || dispatcher.held.add(Exchange.this, heldBytes, to - from)) {
                heldBytes += awaited == 1 ? 0 : to - from;
                part.setReply(Arrays.copyOfRange(bytes, from, to));
            }
            finish(part);
        }

        @Override
        public void refused(String cause, boolean absent) {
            part.missing = absent;
            fail(part, cause);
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
