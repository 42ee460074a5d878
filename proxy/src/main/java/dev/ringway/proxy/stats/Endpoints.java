package dev.ringway.proxy.stats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.net.http.HttpEndpoint;
import dev.ringway.net.http.HttpEndpoint.Page;
import dev.ringway.net.transport.Address;
import dev.ringway.net.transport.Listener;
import dev.ringway.net.transport.Loops;
import dev.ringway.proxy.route.HotKeys;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.timeout.WriteTimeoutHandler;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The ports that operators read: twemproxy's statistics port, and HTTP. Neither uses the threads that serve clients. */
public final class Endpoints implements AutoCloseable {
    private static final int WRITE_SECONDS = 10;
    private static final int MOST_SECONDS = 60;
    private static final int MOST_KEYS = 1000;

    private final Supplier<List<PoolView>> pools;
    private final AtomicBoolean countingKeys = new AtomicBoolean();
    private @Nullable Loops statistics;
    private @Nullable HttpEndpoint http;

    public Endpoints(Supplier<List<PoolView>> pools) {
        this.pools = pools;
    }

    /** Gives whoever connects one line of JSON. */
    public void serveStatistics(Address address) throws IOException {
        if (statistics == null) {
            statistics = new Loops("ringway-statistics", 1);
        }
        try {
            Listener.open(
                    statistics,
                    address,
                    Listener.Options.DEFAULT,
                    (loop, channel) ->
                            channel.pipeline().addLast(new WriteTimeoutHandler(WRITE_SECONDS), new Statistics()));
        } catch (IOException e) {
            throw new IOException(e.getMessage() + "; this is the statistics port, which -s sets", e);
        }
    }

    public void serveHttp(Address address, Supplier<Optional<String>> obstacle) throws IOException {
        http = HttpEndpoint.open(
                address,
                () -> Metrics.of(pools.get()),
                obstacle,
                Map.of(
                        "/stats",
                        HttpEndpoint.now(() -> Page.json(JsonReports.statistics(pools.get()))),
                        "/hot-keys",
                        this::hotKeys));
    }

    private CompletableFuture<Page> hotKeys(Map<String, List<String>> query) {
        int seconds = number(query, "seconds", 2);
        int top = number(query, "top", 20);
        if (seconds < 1 || seconds > MOST_SECONDS || top < 1 || top > MOST_KEYS) {
            return CompletableFuture.completedFuture(
                    Page.text(400, "seconds is from 1 to " + MOST_SECONDS + ", and top from 1 to " + MOST_KEYS));
        }
        if (!countingKeys.compareAndSet(false, true)) {
            return CompletableFuture.completedFuture(Page.text(409, "keys are being counted for another request"));
        }
        List<PoolView> counted = pools.get();
        counted.forEach(pool -> pool.routing().hotKeys().start());
        return CompletableFuture.supplyAsync(
                () -> {
                    Map<PoolView, HotKeys.Tally> tallies = new LinkedHashMap<>();
                    counted.forEach(
                            pool -> tallies.put(pool, pool.routing().hotKeys().stop(top)));
                    countingKeys.set(false);
                    return Page.json(JsonReports.hotKeys(tallies));
                },
                CompletableFuture.delayedExecutor(seconds, TimeUnit.SECONDS));
    }

    private static int number(Map<String, List<String>> query, String name, int otherwise) {
        String text = query.getOrDefault(name, List.of("" + otherwise)).get(0);
        return text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
    }

    @Override
    public void close() {
        if (statistics != null) {
            statistics.close();
        }
        if (http != null) {
            http.close();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Every outcome ends in a close.
    private final class Statistics extends ChannelInboundHandlerAdapter {
        @Override
        public void channelActive(ChannelHandlerContext context) {
            byte[] line = (JsonReports.statistics(pools.get()) + "\n").getBytes(UTF_8);
            context.writeAndFlush(Unpooled.wrappedBuffer(line)).addListener(ChannelFutureListener.CLOSE);
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            context.close();
        }
    }
}
