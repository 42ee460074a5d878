package dev.ringway.store.frontend;

import dev.ringway.datatypes.Meanings;
import dev.ringway.datatypes.value.Refusal;
import dev.ringway.net.command.Command;
import dev.ringway.net.frontend.Reply;
import dev.ringway.net.frontend.RespFrontend;
import dev.ringway.net.frontend.Service;
import dev.ringway.net.resp.Request;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.net.transport.Loop;
import dev.ringway.store.job.RequestArguments;
import dev.ringway.store.job.Single;
import io.netty.channel.Channel;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** One client's connection to the store. */
public final class StoreFrontend extends RespFrontend {
    static final String CROSS_SLOT = "CROSSSLOT Keys in request don't hash to the same slot";
    private static final String HASH_TAGS = "; give them one hash tag, as in {user:1}:name and {user:1}:mail";
    private static final Set<Command> OFFERED = offered();

    final Backend backend;
    final Routing routing;
    private final Multi multi = new Multi(this);

    public StoreFrontend(Loop loop, Channel channel, Backend backend, Service service, boolean atClusterAddress) {
        super(loop, channel, backend.clients(), () -> service);
        this.backend = backend;
        routing = new Routing(backend, atClusterAddress, this::close);
    }

    /** Returns what a store tells its clients. */
    public static Service service(List<String> passwords) {
        return new Service("cluster", passwords, OFFERED);
    }

    private static Set<Command> offered() {
        Set<Command> offered = EnumSet.allOf(Command.class);
        offered.removeIf(command -> !Single.has(command)
                && command.kind() != Command.Kind.CONNECTION
                && command.kind() != Command.Kind.TRANSACTION);
        offered.addAll(Walks.COMMANDS);
        offered.addAll(ServerCommands.COMMANDS);
        return offered;
    }

    @Override
    protected boolean handle(Command command, Request request) {
        if (!OFFERED.contains(command)) {
            refuse("ERR Ringway does not support '" + command.label()
                    + "': it stores strings and hashes, and has no scripts and no publishing");
            return true;
        }
        if (backend.router().isCrowded() && !awaitIdle()) {
            return false;
        }
        try {
            if (multi.isOpen() || command.kind() == Command.Kind.TRANSACTION) {
                return multi.handle(command, request);
            }
            if (Single.fits(command, request)) {
                run(command, request.copy());
            } else if (Walks.COMMANDS.contains(command)) {
                return awaitIdle() && Walks.start(this, command, request);
            } else if (command == Command.INFO) {
                return awaitIdle() && new Info(this, request).start();
            } else if (ServerCommands.waits(command) && !awaitIdle()) {
                return false;
            } else {
                RespWriter out = writer();
                answerHere(command, request, out);
                send(out);
            }
        } catch (Refusal refusal) {
            refuse(refusal.error());
        }
        return true;
    }

    private void run(Command command, Request request) {
        if (Split.applies(command, request) && !routing.isClusterClient()) {
            new Split(this, command, request).start();
            return;
        }
        Single job = new Single(command, request, isResp3());
        if (job.slot() == Single.SEVERAL_SLOTS) {
            throw crossSlot();
        }
        Reply reply = new Reply(this, job.bytes());
        backend.router().submit(job, routing, reply::isWanted, reply::complete);
    }

    /** A plain client's author may never have heard of slots. */
    Refusal crossSlot() {
        return new Refusal(CROSS_SLOT + (routing.isClusterClient() ? "" : HASH_TAGS));
    }

    /** Answers a command that needs no data. */
    void answerHere(Command command, Request request, RespWriter out) {
        if (command.kind() == Command.Kind.CONNECTION) {
            session.answer(command, request, out);
        } else if (command == Command.INFO) {
            out.verbatim(new Info(this, request).text());
        } else if (Single.has(command)) {
            out.error(Meanings.faultInKeyCount(new RequestArguments(request)));
        } else {
            new ServerCommands(backend, routing).answer(command, request, out);
        }
    }

    @Override
    protected void refused() {
        multi.doom();
    }

    @Override
    protected void reset() {
        multi.clear();
    }

    @Override
    protected long keptBytes() {
        return multi.bytes();
    }
}
