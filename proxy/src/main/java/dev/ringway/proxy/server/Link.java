package dev.ringway.proxy.server;

import dev.ringway.net.transport.Connection;
import dev.ringway.net.transport.Dialer;
import dev.ringway.net.transport.Loop;
import dev.ringway.net.wire.Bytes;
import dev.ringway.net.wire.ProtocolException;
import dev.ringway.proxy.server.Traffic.Count;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.DuplexChannel;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One pipelined connection to a server, on one loop.
 *
 * <p>When it times out its calls fail, but it stays open. A paused server will still run what it was sent, and only its
 * closing the connection shows that it has, so that a late write cannot land on top of a newer one.
 */
public final class Link extends Connection {
    private static final int LEAST_MILLIS_TO_OPEN = 1000;
    private static final long CONGESTED_BYTES = 8 << 20;
    private static final int READS_PER_TURN = 16;
    private static final long NEAR_NANOS = 100_000;
    private static final int FULL_BATCH = 256;
    private static final int FULL_BATCH_BYTES = 64 << 10;

    final CompletableFuture<Boolean> closed = new CompletableFuture<>();

    private final Links links;
    private final Server server;
    private final Traffic traffic;
    private final Dialect.Framer framer;
    private final boolean resp3;
    private final boolean shared;
    private final Batch batch = new Batch();
    private final Watchdog watchdog = new Watchdog(loop, this::patience, this::isAwaiting, this::timeOut);
    private final ArrayDeque<Call> sent = new ArrayDeque<>();
    private final List<byte[]> greeted = new ArrayList<>();
    private final int greetings;
    // Requests wait here for the greeting's replies: after a refused SELECT they would go to the wrong database.
    private @Nullable Bytes held = new Bytes();
    private boolean usable = true;
    private boolean broken;
    private boolean blocking;
    private boolean hangingUp;
    private long unsent;
    private long sampledAt;
    private long quickestNanos = Long.MAX_VALUE;
    private int repliesToSample;

    Link(Links links, Dialer dialer, boolean resp3, boolean shared) {
        super(links.loop, dialer.newChannel());
        this.links = links;
        this.resp3 = resp3;
        this.shared = shared;
        server = links.server;
        traffic = links.traffic;
        framer = server.fleet.dialect().newFramer();
        List<byte[]> greeting =
                server.fleet.dialect().greeting(server.fleet.config().connecting(), resp3);
        greetings = greeting.size();
        // Not at once, so that no call fails while it is being sent.
        loop.execute(() -> {
            dialer.connect(loop, channel, this);
            greeting.forEach(request -> output().add(request));
        });
    }

    public Loop loop() {
        return loop;
    }

    public boolean isUsable() {
        return usable;
    }

    public boolean isResp3() {
        return resp3;
    }

    boolean isShared() {
        return shared;
    }

    public void send(Call call, byte[] frame) {
        send(call, frame, 0, frame.length);
    }

    /** Sends several requests, and passes on all their replies, or else why they did not come. */
    public void sendAll(Bytes frames, int count, Consumer<String> failed, Consumer<List<byte[]>> answered) {
        Call call = new Series(count, failed, answered);
        for (int i = 1; i < count; i++) {
            send(call, frames.array(), 0, 0);
        }
        send(call, frames.array(), 0, frames.size());
    }

    /** Sends one request at the end of the turn. The link must be usable. */
    public void send(Call call, byte[] frame, int from, int to) {
        traffic.add(Count.REQUESTS, 1);
        traffic.add(Count.REQUEST_BYTES, to - from);
        enqueue(call, frame, from, to);
    }

    private void enqueue(Call call, byte[] frame, int from, int to) {
        batch.add(call);
        if (held == null) {
            write(frame, from, to);
        } else {
            held.add(frame, from, to);
            wake();
        }
    }

    /** Sends a read of the key at {@code position} that always gives the same reply for the same data. */
    public void sendRead(Call call, long position, byte[] frame, int from, int to) {
        if (held != null) {
            send(call, frame, from, to);
        } else if (batch.addRead(call, position, frame, from, to, output())) {
            traffic.add(Count.REQUESTS, 1);
            traffic.add(Count.REQUEST_BYTES, to - from);
        } else {
            traffic.add(Count.SHARED_READS, 1);
        }
    }

    /** Says whether the server may rightly keep this private link waiting for any time. */
    public void setBlocking(boolean blocking) {
        this.blocking = blocking;
    }

    /** Tells the server that this private link's client sends no more. It may still answer, or else close. */
    public void hangUp() {
        usable = false;
        hangingUp = true;
        wake();
    }

    public boolean isBroken() {
        return broken;
    }

    /** Ends the loan of a private link, which must be watching nothing. */
    public void giveBack() {
        links.giveBack(this);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failure reaches the server's health.
    void ping() {
        if (usable && sent.isEmpty()) {
            ask(server.fleet.dialect().ping());
        }
    }

    /** Sends a request of the proxy's own, which the statistics leave out. */
    CompletableFuture<byte[]> ask(byte[] request) {
        Question question = new Question(traffic, new CompletableFuture<>());
        enqueue(question, request, 0, request.length);
        return question.reply;
    }

    @Override
    protected int readsPerTurn() {
        return READS_PER_TURN;
    }

    // A server that is still busy with the last batch would only queue this one, so holding it back costs one trip
    // over the network at most. Where that is short, fewer and larger batches save both sides more than it costs.
    @Override
    protected boolean mayFlush() {
        return sent.isEmpty()
                || quickestNanos > NEAR_NANOS
                || batch.size() >= FULL_BATCH
                || unsentBytes() >= FULL_BATCH_BYTES;
    }

    @Override
    protected void beforeFlush() {
        if (batch.size() > 0) {
            traffic.add(Count.AWAITED, batch.size());
            if (repliesToSample == 0 && shared) {
                repliesToSample = sent.size() + 1;
                sampledAt = System.nanoTime();
            }
            batch.moveTo(sent);
        }
    }

    @Override
    protected void afterFlush() {
        long now = broken ? 0 : unsentBytes() + (held == null ? 0 : held.size());
        if (now != unsent) {
            if (now < unsent) {
                watchdog.progress();
            }
            traffic.add(Count.UNSENT_BYTES, now - unsent);
            if (shared && (now > CONGESTED_BYTES || unsent > CONGESTED_BYTES)) {
                links.setCongested(now > CONGESTED_BYTES);
            }
            unsent = now;
        }
        if (!broken && (held != null || !sent.isEmpty())) {
            watchdog.start();
        }
        if (hangingUp && !broken && held == null && now == 0) {
            hangingUp = false;
            endOutput();
        }
    }

    private int patience() {
        int timeout = server.fleet.config().connecting().timeout();
        return held == null ? timeout : Math.max(timeout, LEAST_MILLIS_TO_OPEN);
    }

    private boolean isAwaiting() {
        afterFlush(); // A large request that is still leaving is progress too.
        return !broken && (held != null || (!sent.isEmpty() && !blocking));
    }

    private void timeOut() {
        traffic.add(Count.TIMEOUTS, 1);
        fail("no reply within " + patience() + " ms", true);
    }

    @Override
    protected int consume(byte[] bytes, int from, int to) {
        watchdog.progress();
        int at = from;
        for (int end; at < to && !broken && (end = framer.scan(bytes, at, to)) >= 0; at = end) {
            if (held != null) {
                takeGreeting(Arrays.copyOfRange(bytes, at, end), held);
            } else {
                takeReply(bytes, at, end);
            }
        }
        if (to - at > server.fleet.config().listening().limits().unreadBytes()) {
            throw new ProtocolException("a reply is larger than max_unread_mb");
        }
        if (batch.size() > 0) {
            wake();
        } else if (!usable) {
            closeWhenDone();
        }
        return broken ? to : at;
    }

    private void takeReply(byte[] bytes, int from, int to) {
        Call call = sent.poll();
        if (call == null) {
            throw new ProtocolException("it sent a reply that nothing had asked for");
        }
        traffic.add(Count.AWAITED, -1);
        traffic.add(Count.REPLIES, 1);
        traffic.add(Count.REPLY_BYTES, to - from);
        if (repliesToSample > 0 && --repliesToSample == 0) {
            long nanos = System.nanoTime() - sampledAt;
            quickestNanos = Math.min(quickestNanos, nanos);
            traffic.sample(nanos);
        }
        call.answered(bytes, from, to);
    }

    private void takeGreeting(byte[] reply, Bytes waiting) {
        if (greeted.isEmpty() && server.fleet.dialect().isCrowded(reply)) {
            abandon("it refuses another connection: " + Control.words(reply));
            return;
        }
        greeted.add(reply);
        if (greeted.size() < greetings) {
            return;
        }
        try {
            Identity identity = server.fleet.dialect().identity(greeted);
            if (server.fleet.config().cache() && !identity.continues(server.identity)) {
                server.health.fail("it has restarted", false);
                throw new IOException("it has restarted");
            }
            held = null;
            write(waiting.array(), 0, waiting.size());
        } catch (IOException e) {
            traffic.add(Count.ERRORS, 1);
            fail(String.valueOf(e.getMessage()), false);
        }
    }

    void closeWhenDone() {
        usable = false;
        if (!broken && sent.isEmpty() && batch.size() == 0) {
            broken = true;
            closeSoon();
        }
    }

    /** Ends a private link, through no fault of the server. A transaction that has been sent may finish. */
    public void interrupt(String why) {
        if (blocking && !broken) {
            abandon("the wait was interrupted, as " + why);
        } else {
            closeWhenDone();
        }
    }

    /** Resets the connection, so that the kernel sends no more of it. */
    void abort() {
        if (!broken) {
            abandon("the connection was given up");
        }
        if (channel.isActive() && !server.address().isUnix()) {
            channel.config().setOption(ChannelOption.SO_LINGER, 0);
        }
        closeSoon();
    }

    private void fail(String cause, boolean timedOut) {
        if (!broken) {
            // What ends a private link may concern its client alone. If not, the shared one will soon tell.
            if (shared) {
                server.health.fail(cause, timedOut);
            }
            abandon(cause);
        }
    }

    private void abandon(String cause) {
        usable = false;
        broken = true;
        beforeFlush();
        afterFlush();
        traffic.add(Count.AWAITED, -sent.size());
        for (Call call; (call = sent.poll()) != null; ) {
            call.failed(server.name() + ": " + cause);
        }
        endOutput();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // If it fails, the link is aborted in the end.
    private void endOutput() {
        if (held == null && channel.isActive() && channel instanceof DuplexChannel duplex) {
            duplex.shutdownOutput();
        } else {
            closeSoon();
        }
    }

    // After the task that registers the channel.
    private void closeSoon() {
        loop.execute(this::close);
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        wake();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (!broken) {
            traffic.add(Count.ERRORS, 1);
            fail(Dialer.explain(cause), false);
        }
    }

    @Override
    public void channelUnregistered(ChannelHandlerContext context) {
        if (!broken) {
            traffic.add(Count.CLOSES, 1);
            fail("it closed the connection", false);
        }
        links.closed(this);
        closed.complete(true);
    }

    private record Question(Traffic traffic, CompletableFuture<byte[]> reply) implements Call {
        @Override
        public void answered(byte[] bytes, int from, int to) {
            traffic.add(Count.REPLIES, -1);
            traffic.add(Count.REPLY_BYTES, from - to);
            reply.complete(Arrays.copyOfRange(bytes, from, to));
        }

        @Override
        public void failed(String cause) {
            reply.completeExceptionally(new IOException(cause));
        }
    }
}
