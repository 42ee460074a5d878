package dev.ringway.net.frontend;

import dev.ringway.net.transport.Connection;
import dev.ringway.net.transport.Loop;
import dev.ringway.net.wire.Bytes;
import dev.ringway.net.wire.ProtocolException;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.DecoderException;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client's connection, in any protocol. Replies leave in the order of the requests, and the client is read from
 * only as fast as its {@link Window} allows. Everything here runs on the connection's loop.
 *
 * <p>A reply's size is unknown until it comes, so a pipeline of reads may bring more than there is memory for. Such reads
 * are then <em>withdrawn</em>: their replies are dropped, and their bytes go back into the input, to be taken again as
 * the client catches up. That is just as if they had arrived later, provided that only reads have followed them.
 */
public abstract class Frontend extends Connection {
    /** From {@link #take}: more bytes are needed, or {@link #awaitIdle} said to wait. */
    protected static final int NOT_YET = -1;

    private static final Logger LOG = LoggerFactory.getLogger(Frontend.class);
    private static final long LINGER_MILLIS = 1000;
    private static final int BUDGET_GRAIN = 16 << 10;
    private static final int LARGE_REPLY = 256 << 10;
    private static final int REPLY_OVERHEAD = 64;
    private static final int MOST_KEPT_INPUT = 2 << 20;
    private static final long SHARE_NANOS = 2_000_000;

    /** How many bytes of requests have been taken. */
    long position;

    private final Clients clients;
    private final Window window = new Window();
    private final Gathering gathering = new Gathering(loop, this::wake);
    private @Nullable Reply first;
    private @Nullable Reply last;
    // The position from which all requests are reads whose bytes are still in the input.
    private long readsFrom;
    private long earlyBytes;
    private long budgeted;
    private int runs;
    private int holds;
    private boolean awaitingIdle;
    private boolean paused;
    private boolean watchingReader;
    private boolean inputEnded;
    private boolean ending;
    private boolean shut;
    private boolean failed;
    private volatile boolean evicted;

    @SuppressWarnings("this-escape") // The gathering only keeps it for later.
    protected Frontend(Loop loop, Channel channel, Clients clients) {
        super(loop, channel);
        this.clients = clients;
    }

    /**
     * Starts the request at {@code from}, and returns the index after it or {@link #NOT_YET}.
     *
     * @throws ProtocolException to answer with its message and close
     */
    protected abstract int take(byte[] bytes, int from, int to);

    /** Returns the last words for a client that broke the protocol. */
    protected abstract byte[] protocolError(String cause);

    protected abstract byte[] tooManyClients();

    /** Returns whether the request that {@link #take} has just started only reads, so that it may be withdrawn. */
    protected boolean tookRead() {
        return false;
    }

    /** Runs when reads have been withdrawn, so that {@link #take} will next see an earlier request. */
    protected void forgetPartialRequest() {}

    /** Runs after each run of {@link #take}, when the bytes are no longer good. */
    protected void taken() {}

    /** Runs once, when the connection has closed. */
    protected void closed() {}

    /** Returns the memory that the subclass keeps for this client, such as a queued transaction. */
    protected long keptBytes() {
        return 0;
    }

    public final Loop loop() {
        return loop;
    }

    final Clients clients() {
        return clients;
    }

    public final Limits limits() {
        return clients.limits();
    }

    /** Returns a number that is the same for requests that are taken in one go, all of which had arrived before it. */
    public final int run() {
        return runs;
    }

    /** Sends a reply that is ready now, after those that are not. */
    public final void send(Bytes reply) {
        new Reply(this, 0).complete(reply);
    }

    public final void send(byte[] reply) {
        new Reply(this, 0).complete(reply);
    }

    /** Returns true if every earlier request is answered. If not, leave this one: it comes again when they are. */
    public final boolean awaitIdle() {
        awaitingIdle = first != null;
        return !awaitingIdle;
    }

    /** Keeps later requests back until a matching {@link #release}. */
    public final void hold() {
        holds++;
    }

    public final void release() {
        holds--;
        wake();
    }

    /** Takes no more requests, and closes once those taken are answered. */
    public final void end() {
        ending = true;
        wake();
    }

    @Override
    protected final int consume(byte[] bytes, int from, int to) {
        runs++;
        int at = from;
        int requests = 0;
        long unsent = unsentBytes();
        long began = 0;
        try {
            while (at < to && !ending && mayTake(unsent)) {
                int next = take(bytes, at, to);
                if (next == NOT_YET) {
                    break;
                }
                boolean waits = last != null && last.position == position && last.early == null;
                position += next - at;
                readsFrom = holds == 0 && tookRead() ? readsFrom : position;
                at = next;
                requests++;
                unsent = first == null ? unsentBytes() : unsent;
                // The window bounds requests that wait. Those that are answered on the spot are bounded by time.
                if (!waits && at < to) {
                    long now = System.nanoTime();
                    began = began == 0 ? now : began;
                    if (now - began > SHARE_NANOS) {
                        hold();
                        loop.schedule(0, this::release); // A plain task would run before other sockets are read.
                    }
                }
            }
        } catch (ProtocolException e) {
            failed = true;
            send(protocolError(String.valueOf(e.getMessage())));
            end();
        }
        clients.requests.add(requests);
        taken();
        if (at < to && !ending) {
            paused = !mayTake(unsent);
            wake();
        }
        return ending ? to : at;
    }

    private boolean mayTake(long unsent) {
        return holds == 0 && !awaitingIdle && window.isOpen(unsent + earlyBytes);
    }

    @Override
    protected final int bytesToKeep() {
        // A client that has one request open cannot be ahead of itself.
        boolean pipelines = first != null && first.next != null && !ending && position - readsFrom < MOST_KEPT_INPUT;
        readsFrom = first != null && pipelines ? Math.max(readsFrom, first.position) : position;
        return (int) (position - readsFrom);
    }

    /** Withdraws a read and all after it, if its reply would only wait in memory that is short. */
    @SuppressWarnings("ReferenceEquality")
    private boolean withdraw(Reply reply) {
        long ahead = unsentBytes() + (reply == first ? 0 : earlyBytes);
        if (reply.position < readsFrom
                || ending
                || window.allows(ahead)
                || !clients.budget.isTight(ahead)
                || !unconsume((int) (position - reply.position))) {
            return false;
        }
        position = reply.position;
        forgetPartialRequest();
        last = null;
        for (Reply kept = first; kept != null && kept != reply; kept = kept.next) {
            last = kept;
        }
        if (last == null) {
            first = null;
        } else {
            last.next = null;
        }
        for (Reply later = reply, next; later != null; later = next) {
            earlyBytes -= later.partBytes + (later.early == null ? 0 : later.early.length + REPLY_OVERHEAD);
            later.partBytes = 0;
            next = later.next;
            later.early = null;
            later.next = null;
            later.withdrawn = true;
        }
        awaitingIdle = false;
        paused = true;
        return true;
    }

    final void reserve(Reply reply) {
        if (last == null) {
            first = reply;
        } else {
            last.next = reply;
        }
        last = reply;
        window.started(reply.requestBytes);
    }

    final boolean wants(Reply reply) {
        return !reply.withdrawn && !shut && !evicted;
    }

    final boolean keepPart(Reply reply, int bytes) {
        if (!wants(reply)) {
            return false;
        }
        reply.partBytes += bytes;
        earlyBytes += bytes;
        if (reply.partBytes > BUDGET_GRAIN) {
            window.expect(reply.partBytes);
            wake();
            return !withdraw(reply);
        }
        return true;
    }

    @SuppressWarnings("ReferenceEquality")
    final void complete(Reply reply, byte[] bytes, int from, int end) {
        window.answered(reply.requestBytes);
        if (!reply.withdrawn) {
            window.expectLess();
        }
        window.expect(end - from);
        earlyBytes -= reply.partBytes;
        long partBytes = reply.partBytes;
        reply.partBytes = 0;
        if (reply.withdrawn || (end - from > BUDGET_GRAIN && withdraw(reply))) {
            wake();
            return;
        }
        // Asked before it is copied: many clients may be given one large reply in a single turn.
        if (end - from > LARGE_REPLY && !shut && !evicted) {
            budgeted = Math.max(0, budgeted - partBytes) + end - from;
            clients.budget.update(this, budgeted);
        }
        int to = shut || evicted ? from : end;
        if (reply != first) {
            reply.early = Arrays.copyOfRange(bytes, from, to);
            earlyBytes += reply.early.length + REPLY_OVERHEAD;
            if (earlyBytes > BUDGET_GRAIN) {
                wake();
            }
            return;
        }
        write(bytes, from, to);
        wake();
        gathering.answered(reply);
        Reply next = reply.next;
        for (byte[] early; next != null && (early = next.early) != null; next = next.next) {
            write(early, 0, evicted ? 0 : early.length); // After a gap, they would answer the wrong requests.
            gathering.answered(next);
            earlyBytes -= early.length + REPLY_OVERHEAD;
        }
        // An old reply that pointed on would keep every later one alive through a young collection.
        reply.next = null;
        first = next;
        if (next == null) {
            last = null;
            awaitingIdle = false;
        }
    }

    @Override
    protected final boolean mayFlush() {
        return !gathering.waitsFor(first, unsentBytes());
    }

    @Override
    protected final void afterFlush() {
        if (shut) {
            return;
        }
        if (paused && mayTake(unsentBytes())) {
            paused = false;
            consumeInput();
            wake();
        }
        dropSpentInput();
        if (!inputEnded && channel.isActive()) {
            channel.config().setAutoRead(!paused || ending);
        }
        long unread = unsentBytes();
        long held = (inputBytes() + earlyBytes + unread + keptBytes()) / BUDGET_GRAIN * BUDGET_GRAIN;
        if (held != budgeted && !evicted) {
            budgeted = held;
            clients.budget.update(this, held);
        }
        if (!watchingReader && window.isBlockedBy(unread)) {
            watchReader(unread);
        }
        if (first == null && (ending || (inputEnded && !paused))) {
            shutDown();
        }
    }

    private void watchReader(long before) {
        watchingReader = true;
        loop.schedule(Window.LOOK_MILLIS, () -> {
            watchingReader = false;
            long unread = unsentBytes();
            if (window.lookAtReader(before, unread, limits().unreadBytes())) {
                wake();
            } else {
                evict("it does not read its replies, and " + (unread >> 20) + " MiB wait for it");
            }
        });
    }

    // Closing with unread input would reset the connection, and could destroy the last reply on its way.
    @SuppressWarnings("FutureReturnValueIgnored") // The timer closes it, whatever becomes of the rest.
    private void shutDown() {
        if (unsentBytes() > 0) {
            if (!watchingReader) {
                watchReader(unsentBytes());
            }
        } else if (inputEnded || !failed || !(channel instanceof DuplexChannel duplex)) {
            shut = true;
            close();
        } else {
            shut = true;
            duplex.shutdownOutput();
            loop.schedule(LINGER_MILLIS, this::close);
        }
    }

    /** Refuses a client past the limit. It may not linger, as a flood of them would use up the descriptors. */
    @SuppressWarnings("FutureReturnValueIgnored") // It is closed whether or not the words arrive.
    final void turnAway(boolean inWords) {
        failed = true;
        ending = true;
        if (inWords) {
            channel.writeAndFlush(Unpooled.wrappedBuffer(tooManyClients()));
        }
        close();
    }

    /** May be called from any thread. */
    final void evict(String cause) {
        evicted = true;
        loop.execute(() -> {
            if (channel.isActive()) {
                LOG.warn("disconnected the client {}: {}", channel.remoteAddress(), cause);
                failed = true;
                close();
            }
        });
    }

    /** May be called from any thread. */
    final void dismiss() {
        loop.execute(this::end);
    }

    @Override
    public final void channelWritabilityChanged(ChannelHandlerContext context) {
        wake();
    }

    @Override
    public final void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            inputEnded = true;
            if (shut) {
                close();
            }
            inputEnded();
            wake();
        }
    }

    /** Runs when the client has said that it will send no more. It may have gone, or still be reading. */
    protected void inputEnded() {}

    @Override
    public final void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof IOException || cause instanceof DecoderException) {
            LOG.debug("lost the client {}: {}", channel.remoteAddress(), cause.getMessage());
        } else {
            LOG.error("a fault in Ringway ended a client's connection; please report it", cause);
        }
        failed = true;
        close();
    }

    @Override
    public final void channelUnregistered(ChannelHandlerContext context) {
        shut = true;
        ending = true;
        clients.budget.update(this, 0);
        clients.remove(this, !failed);
        closed();
    }
}
