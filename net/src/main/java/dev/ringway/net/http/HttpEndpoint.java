package dev.ringway.net.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.net.transport.Address;
import dev.ringway.net.transport.Listener;
import dev.ringway.net.transport.Loops;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.timeout.ReadTimeoutHandler;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;

/** Serves {@code /metrics}, {@code /health}, {@code /ready} and any further pages, on a thread of its own. */
public final class HttpEndpoint implements AutoCloseable {
    /** A response. */
    public record Page(int status, String type, String body) {
        public static Page text(int status, String line) {
            return new Page(status, "text/plain; charset=utf-8", line + "\n");
        }

        public static Page json(String json) {
            return new Page(200, "application/json", json + "\n");
        }
    }

    /** Makes a page from the query's parameters. */
    public interface Route extends Function<Map<String, List<String>>, CompletableFuture<Page>> {}

    private static final int MOST_CONNECTIONS = 128;
    private static final int IDLE_SECONDS = 90;

    private final Loops loops = new Loops("ringway-http", 1);
    private final Map<String, Route> routes;
    private final AtomicInteger connections = new AtomicInteger();

    private HttpEndpoint(Map<String, Route> routes) {
        this.routes = routes;
    }

    /**
     * Starts to serve.
     *
     * @param obstacle why the process is not ready, or nothing if it is
     * @param more further pages by path
     */
    public static HttpEndpoint open(
            Address address,
            Supplier<MetricSnapshots> metrics,
            Supplier<Optional<String>> obstacle,
            Map<String, Route> more)
            throws IOException {
        Map<String, Route> routes = new TreeMap<>(more);
        routes.put("/metrics", now(() -> metricsPage(metrics.get())));
        routes.put("/health", now(() -> Page.text(200, "ok")));
        routes.put(
                "/ready",
                now(() -> obstacle.get().map(cause -> Page.text(503, cause)).orElse(Page.text(200, "ready"))));
        HttpEndpoint endpoint = new HttpEndpoint(routes);
        try {
            Listener.open(
                    endpoint.loops, address, Listener.Options.DEFAULT, (loop, channel) -> endpoint.accept(channel));
        } catch (IOException e) {
            endpoint.close();
            throw e;
        }
        return endpoint;
    }

    /** Returns a route that takes no parameters and answers at once. */
    public static Route now(Supplier<Page> page) {
        return query -> CompletableFuture.completedFuture(page.get());
    }

    private static Page metricsPage(MetricSnapshots snapshots) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create().write(text, snapshots);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Page(200, PrometheusTextFormatWriter.CONTENT_TYPE, text.toString(UTF_8));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing can be done about a close that fails.
    private void accept(Channel channel) {
        channel.closeFuture().addListener(closed -> connections.decrementAndGet());
        if (connections.incrementAndGet() > MOST_CONNECTIONS) {
            channel.close();
        } else {
            channel.pipeline().addLast(new ReadTimeoutHandler(IDLE_SECONDS), new HttpServerCodec(), new Exchange());
        }
    }

    private CompletableFuture<Page> page(HttpRequest request) {
        if (request.decoderResult().isFailure()) {
            return CompletableFuture.completedFuture(Page.text(400, "this is not HTTP"));
        }
        QueryStringDecoder uri = new QueryStringDecoder(request.uri());
        Route missing = now(() -> Page.text(404, "the pages are " + String.join(", ", routes.keySet())));
        return routes.getOrDefault(uri.rawPath(), missing).apply(uri.parameters());
    }

    @Override
    public void close() {
        loops.close();
    }

    /** One request and its response; the connection then closes. */
    @SuppressWarnings("FutureReturnValueIgnored") // Every outcome ends in a close.
    private final class Exchange extends SimpleChannelInboundHandler<Object> {
        private boolean asked;

        @Override
        protected void channelRead0(ChannelHandlerContext context, Object message) {
            if (message instanceof HttpRequest request && !asked) {
                asked = true;
                page(request)
                        .exceptionally(failure -> Page.text(500, "the page failed"))
                        .thenAccept(
                                page -> context.writeAndFlush(response(page)).addListener(ChannelFutureListener.CLOSE));
            }
        }

        private static FullHttpResponse response(Page page) {
            FullHttpResponse response = new DefaultFullHttpResponse(
                    HttpVersion.HTTP_1_1,
                    HttpResponseStatus.valueOf(page.status()),
                    Unpooled.wrappedBuffer(page.body().getBytes(UTF_8)));
            response.headers()
                    .set(HttpHeaderNames.CONTENT_TYPE, page.type())
                    .set("x-content-type-options", "nosniff")
                    .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE)
                    .setInt(HttpHeaderNames.CONTENT_LENGTH, response.content().readableBytes());
            return response;
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            context.close();
        }
    }
}
