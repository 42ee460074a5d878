package dev.ringway.proxy.stats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.net.http.HttpEndpoint;
import dev.ringway.net.http.HttpEndpoint.Page;
import dev.ringway.net.transport.Address;
import dev.ringway.net.transport.Listener;
import dev.ringway.net.transport.Loops;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.timeout.WriteTimeoutHandler;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The ports that operators read: twemproxy's statistics port, and HTTP. Neither uses the threads that serve clients. */
public final class Endpoints implements AutoCloseable {
    private static final int WRITE_SECONDS = 10;

    private final Supplier<List<PoolView>> pools;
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
                        new HotKeysPage(pools, address.host())));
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
