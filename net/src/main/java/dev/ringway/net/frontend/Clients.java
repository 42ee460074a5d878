package dev.ringway.net.frontend;

import dev.ringway.net.transport.Loop;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.handler.ssl.SslContext;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The clients of one listener: admits them, counts them, and sees them out. Thread-safe. */
public final class Clients {
    /** Totals since the start, but for {@code connected}. {@code failed} includes the refused. */
    public record Counts(long connected, long accepted, long ended, long failed) {}

    final MemoryBudget budget;
    final LongAdder requests = new LongAdder();
    final LongAdder blocked = new LongAdder();
    final LongAdder rejected = new LongAdder();
    private final Set<Frontend> connected = new HashSet<>();
    private final LongAdder accepted = new LongAdder();
    private final LongAdder ended = new LongAdder();
    private final LongAdder failed = new LongAdder();
    private volatile Limits limits;

    public Clients(Limits limits, MemoryBudget budget) {
        this.limits = limits;
        this.budget = budget;
    }

    /** Returns what a {@code Listener} does with a new channel. {@code tls} gives null for plain text. */
    public BiConsumer<Loop, Channel> acceptor(
            Supplier<@Nullable SslContext> tls, BiFunction<Loop, Channel, Frontend> frontends) {
        return (loop, channel) -> {
            SslContext context = tls.get();
            if (context != null) {
                channel.pipeline().addLast(context.newHandler(channel.alloc()));
            }
            Frontend client = frontends.apply(loop, channel);
            attach(channel, client);
            if (!admit(client)) {
                rejected.increment();
                client.turnAway(context == null);
            }
        };
    }

    /** Takes a client whatever the limit. The caller bounds their number. */
    public synchronized void acceptPastLimit(Channel channel, Frontend client) {
        attach(channel, client);
        connected.add(client);
    }

    private void attach(Channel channel, Frontend client) {
        channel.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
        channel.pipeline().addLast(client);
        accepted.increment();
    }

    private synchronized boolean admit(Frontend client) {
        return !isFull() && connected.add(client);
    }

    public synchronized boolean isFull() {
        return connected.size() >= limits.connections();
    }

    /** Notes that a client has begun, with 1, or ended, with -1, a command that waits for data. */
    public void countBlocked(int change) {
        blocked.add(change);
    }

    synchronized List<Frontend> all() {
        return List.copyOf(connected);
    }

    synchronized void remove(Frontend client, boolean cleanly) {
        connected.remove(client);
        (cleanly ? ended : failed).increment();
        notifyAll();
    }

    public Limits limits() {
        return limits;
    }

    public void setLimits(Limits limits) {
        this.limits = limits;
    }

    public synchronized Counts counts() {
        return new Counts(connected.size(), accepted.sum(), ended.sum(), failed.sum());
    }

    /** Closes each connection once the requests that it has begun are answered. Close the listener first. */
    public synchronized void dismiss() {
        all().forEach(Frontend::dismiss);
    }

    /** Waits until no client is left, and returns false if time ran out first. */
    public synchronized boolean awaitNone(Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (!connected.isEmpty() && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        return connected.isEmpty();
    }
}
