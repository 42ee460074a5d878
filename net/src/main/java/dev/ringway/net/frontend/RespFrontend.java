package dev.ringway.net.frontend;

import dev.ringway.net.command.Command;
import dev.ringway.net.command.Commands;
import dev.ringway.net.command.Errors;
import dev.ringway.net.resp.Request;
import dev.ringway.net.resp.RequestScanner;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.net.transport.Loop;
import dev.ringway.net.wire.ProtocolException;
import io.netty.channel.Channel;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A Redis client's connection. A subclass sees only known commands of valid arity from clients that may send them. */
public abstract class RespFrontend extends Frontend {
    private static final int MOST_BYTES_BEFORE_AUTH = 16 << 10;
    private static final Set<Command> OPEN_TO_ALL =
            EnumSet.of(Command.AUTH, Command.HELLO, Command.QUIT, Command.RESET);
    private static final AtomicLong IDS = new AtomicLong();

    protected final Session session;
    private RequestScanner scanner = new RequestScanner();
    private boolean tookRead;

    /** {@code service} is asked each time, so that passwords can change. */
    @SuppressWarnings("this-escape") // The session only keeps it for later.
    protected RespFrontend(Loop loop, Channel channel, Clients clients, Supplier<Service> service) {
        super(loop, channel, clients);
        session = new Session(IDS.incrementAndGet(), this, channel.remoteAddress(), service);
    }

    /**
     * Starts a request, which is good only during the call. Give it exactly one reply: now by {@link #send},
     * {@link #refuse} or {@link #answerFromSession}, or later through a new {@link Reply}.
     *
     * @return false, having done nothing, if {@link #awaitIdle} said to wait or after a {@link #hold}
     */
    protected abstract boolean handle(Command command, Request request);

    /** Runs when a command was refused before it could start, which dooms an open transaction. */
    protected void refused() {}

    /** Runs on {@code RESET} and on an {@code EXEC} that is refused, either of which ends a transaction and its watches. */
    protected void reset() {}

    /** Returns a writer for one reply in this client's protocol. It is good until the next call on this loop. */
    public final RespWriter writer() {
        return new RespWriter(loop.scratch(), session.isResp3());
    }

    public final boolean isResp3() {
        return session.isResp3();
    }

    public final void send(RespWriter reply) {
        send(reply.bytes());
    }

    /** Answers with an error, and calls {@link #refused}. */
    public final void refuse(String error) {
        send(writer().error(error));
        refused();
    }

    /** Answers a command of kind {@code CONNECTION}. */
    protected final void answerFromSession(Command command, Request request) {
        RespWriter out = writer();
        session.answer(command, request, out);
        send(out);
    }

    @Override
    protected final int take(byte[] bytes, int from, int to) {
        int limit = session.isAuthenticated() ? limits().requestBytes() : MOST_BYTES_BEFORE_AUTH;
        int end = scanner.scan(bytes, from, to, limit);
        if (end == RequestScanner.INCOMPLETE) {
            return NOT_YET;
        }
        Request request = scanner.request();
        tookRead = false;
        return request.count() == 0 || start(request) ? end : NOT_YET;
    }

    private boolean start(Request request) {
        Command command = Commands.named(request, 0);
        // A web page can make a browser post to this port, with commands in the body.
        if (command == null && (request.is(0, "post") || request.is(0, "host:"))) {
            throw new ProtocolException("this port speaks the Redis protocol, not HTTP");
        }
        if (!session.isAuthenticated() && !OPEN_TO_ALL.contains(command)) {
            turnDown(command, "NOAUTH Authentication required.");
        } else if (command == null) {
            refuse(Errors.unknownCommand(request));
        } else if (!command.accepts(request)) {
            turnDown(command, Errors.wrongArity(command.label()));
        } else if (command == Command.QUIT) {
            answerFromSession(command, request);
            end();
        } else if (command == Command.HELLO || command == Command.RESET) {
            // Earlier replies are due in the protocol that they were asked in.
            return awaitIdle() && changeSession(command, request);
        } else {
            tookRead = command.kind() == Command.Kind.READ || command == Command.PING || command == Command.ECHO;
            return handle(command, request);
        }
        return true;
    }

    private void turnDown(@Nullable Command command, String error) {
        if (command == Command.EXEC) {
            reset();
            refuse("EXECABORT Transaction discarded because of: " + error.replaceFirst("^ERR ", ""));
        } else {
            refuse(error);
        }
    }

    private boolean changeSession(Command command, Request request) {
        if (command == Command.HELLO) {
            return handle(command, request);
        }
        reset();
        answerFromSession(command, request);
        return true;
    }

    @Override
    protected final boolean tookRead() {
        return tookRead;
    }

    @Override
    protected final void forgetPartialRequest() {
        scanner = new RequestScanner();
    }

    @Override
    protected final void taken() {
        scanner.forget();
    }

    @Override
    protected final byte[] protocolError(String cause) {
        return new RespWriter().error("ERR Protocol error: " + cause).toArray();
    }

    @Override
    protected final byte[] tooManyClients() {
        return new RespWriter().error("ERR max number of clients reached").toArray();
    }
}
