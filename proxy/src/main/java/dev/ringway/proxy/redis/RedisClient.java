package dev.ringway.proxy.redis;

import dev.ringway.net.command.Command;
import dev.ringway.net.command.Errors;
import dev.ringway.net.command.Keys;
import dev.ringway.net.frontend.Clients;
import dev.ringway.net.frontend.InfoWriter;
import dev.ringway.net.frontend.RespFrontend;
import dev.ringway.net.frontend.Service;
import dev.ringway.net.resp.Request;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.net.transport.Loop;
import dev.ringway.proxy.route.Dispatcher;
import dev.ringway.proxy.route.Part;
import dev.ringway.proxy.route.Plan;
import dev.ringway.proxy.route.Routing;
import dev.ringway.proxy.server.Link;
import dev.ringway.proxy.server.Server;
import io.netty.channel.Channel;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One Redis client of a pool. */
public final class RedisClient extends RespFrontend {
    // One key, nothing to check, and the same reply for the same data.
    private static final Set<Command> PLAIN = EnumSet.copyOf(Refusals.OFFERED);

    static {
        PLAIN.removeIf(command -> command.keys() != Keys.FIRST);
        PLAIN.removeAll(List.of(Command.SORT_RO, Command.SRANDMEMBER, Command.HRANDFIELD, Command.ZRANDMEMBER));
    }

    private final Clients clients;
    private final Dispatcher dispatcher;
    private final Watch watch;
    private @Nullable Transaction transaction;
    private @Nullable Link blocked;
    private boolean inputEnded;

    public RedisClient(Loop loop, Channel channel, Clients clients, Routing routing) {
        super(loop, channel, clients, () -> service(routing));
        this.clients = clients;
        dispatcher = new Dispatcher(this, routing);
        watch = new Watch(this, dispatcher);
    }

    private static Service service(Routing routing) {
        return new Service("standalone", routing.fleet().config().listening().passwords(), Refusals.OFFERED);
    }

    @Override
    protected boolean handle(Command command, Request request) {
        if (!dispatcher.begin(isResp3())) {
            return false;
        }
        return (transaction == null && PLAIN.contains(command) && forward(command, request))
                || handleAnyOther(command, request);
    }

    private boolean forward(Command command, Request request) {
        byte[] bytes = request.bytes();
        Server server = dispatcher.direct(bytes, request.start(1), request.end(1), command.writes());
        if (server == null) {
            return false;
        }
        if (command.writes()) {
            dispatcher.write(server, bytes, request.start(), request.end(), request.start(1), request.end(1));
        } else if (command == Command.GET && dispatcher.config().missLease() > 0) {
            byte[] frame = Arrays.copyOfRange(bytes, request.start(), request.end());
            dispatcher.readWithLease(server, frame, request.argument(1), Misses.nil(isResp3()));
        } else {
            dispatcher.read(server, bytes, request.start(), request.end(), Misses.of(command, request, isResp3()));
        }
        return true;
    }

    private boolean handleAnyOther(Command command, Request request) {
        String refusal = Refusals.of(command, request);
        if (refusal != null) {
            refuse(refusal);
        } else if (transaction != null) {
            return handleInTransaction(transaction, command, request);
        } else if (command.kind() == Command.Kind.TRANSACTION) {
            return handleOutsideTransaction(command, request);
        } else if (command == Command.HELLO && request.is(1, "3") && !serversSpeakResp3()) {
            refuse("NOPROTO a server of this pool is too old for RESP3");
        } else if (command.kind() == Command.Kind.CONNECTION) {
            answerFromSession(command, request);
        } else if (blocks(command, request)) {
            return awaitIdle() && block(plan(command, request));
        } else {
            Plan plan = plan(command, request);
            if (plan == null) {
                return false;
            }
            plan.run(null);
        }
        return true;
    }

    private boolean serversSpeakResp3() {
        return dispatcher.routes().servers().stream().allMatch(Server::isModern);
    }

    private @Nullable Plan plan(Command command, Request request) {
        Plan plan = new Plan(dispatcher);
        if (command.keys() != Keys.NONE) {
            return KeyedPlans.fill(plan, command, request, isResp3());
        }
        RespWriter out = writer();
        if (command.kind() == Command.Kind.CONNECTION) {
            session.answer(command, request, out);
        } else if (command == Command.UNWATCH) {
            out.ok();
        } else if (command == Command.INFO) {
            return InfoPlan.fill(plan, new InfoWriter(request, clients, "standalone"), isResp3());
        } else {
            return PoolWidePlans.fill(plan, command, request, dispatcher.routes(), isResp3());
        }
        return plan.answering(out.toArray());
    }

    static boolean blocks(Command command, Request request) {
        for (int i = 1; command.keys() == Keys.STREAMS && i < request.count(); i++) {
            if (request.is(i, "block")) {
                return true;
            }
        }
        return command.kind() == Command.Kind.BLOCKING;
    }

    private boolean block(@Nullable Plan plan) {
        if (plan == null) {
            return false;
        }
        Part part = plan.parts().isEmpty() ? null : plan.parts().get(0);
        if (part == null || part.fault() != null) {
            plan.run(null);
            return true;
        }
        Link link = part.server().links(loop).borrow(isResp3());
        if (link == null) {
            refuse(Refusals.NO_DESCRIPTOR);
            return true;
        }
        link.setBlocking(true);
        part.setLink(link);
        blocked = link;
        clients.countBlocked(1);
        plan.runAlone((reply, from, to) -> inputEnded && link.isBroken(), () -> {
            if (inputEnded && link.isBroken()) {
                end();
            }
            blocked = null;
            clients.countBlocked(-1);
            link.setBlocking(false);
            link.giveBack();
        });
        if (inputEnded) {
            link.hangUp();
        }
        return true;
    }

    private boolean handleOutsideTransaction(Command command, Request request) {
        switch (command) {
            case WATCH -> {
                return watch.add(request);
            }
            case MULTI -> transaction = new Transaction();
            case UNWATCH -> watch.clear();
            default -> {
                refuse("ERR " + command + " without MULTI");
                return true;
            }
        }
        send(writer().ok());
        return true;
    }

    private boolean handleInTransaction(Transaction open, Command command, Request request) {
        switch (command) {
            case EXEC -> {
                return (!watch.isActive() || awaitIdle()) && exec(open);
            }
            case DISCARD -> {
                reset();
                send(writer().ok());
            }
            case MULTI, WATCH, HELLO, AUTH ->
                refuse("ERR Command '" + command.label() + "' not allowed inside a transaction");
            default -> {
                if (open.add(command, request, limits().requestBytes())) {
                    send(writer().status("QUEUED"));
                } else {
                    refuse("ERR the transaction is larger than " + limits().requestBytes() + " bytes, the limit");
                }
            }
        }
        return true;
    }

    private boolean exec(Transaction open) {
        if (open.isDoomed() || watch.isBroken()) {
            send(open.isDoomed() ? writer().error(Errors.EXEC_ABORTED) : writer().nilArray());
            reset();
            return true;
        }
        Plan plan = open.fill(new Plan(dispatcher), this::plan, watch.server());
        if (plan == null) {
            return false;
        }
        transaction = null;
        List<Part> parts = plan.parts();
        boolean mustBeWhole = watch.isActive() || !dispatcher.config().cache();
        if (parts.size() > 1 && mustBeWhole) {
            KeyedPlans.refuse(plan, Refusals.SPANS_SERVERS);
        }
        if (watch.isActive()) {
            parts.forEach(watch::carry);
            plan.runAlone(null, watch::clear);
        } else {
            plan.run(null);
        }
        return true;
    }

    @Override
    protected void refused() {
        if (transaction != null) {
            transaction.doom();
        }
    }

    @Override
    protected void reset() {
        transaction = null;
        watch.clear();
    }

    @Override
    protected long keptBytes() {
        return dispatcher.keptBytes() + (transaction == null ? 0 : transaction.bytes());
    }

    // Redis takes a blocked client that has stopped sending to have gone, and closes with no reply.
    @Override
    protected void inputEnded() {
        inputEnded = true;
        if (blocked != null) {
            blocked.hangUp();
        }
    }

    @Override
    protected void closed() {
        inputEnded();
        dispatcher.close();
        reset();
    }
}
