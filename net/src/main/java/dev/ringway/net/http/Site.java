package dev.ringway.net.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.net.http.HttpEndpoint.Page;
import dev.ringway.net.http.HttpEndpoint.Route;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandler;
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
import java.net.SocketAddress;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers HTTP on the connections that it is given: {@code /health} and {@code /ready} to anyone, and other pages. */
public final class Site {
    /** Decides who may see the other pages. */
    public interface Guard {
        Guard NONE = visit -> Optional.empty();

        /** Returns what to answer instead of the page. Status 401 makes a browser ask for a password. */
        Optional<Page> refusal(Visit visit);
    }

    private static final Logger LOG = LoggerFactory.getLogger(Site.class);
    private static final int MOST_CONNECTIONS = 128;
    private static final int IDLE_SECONDS = 90;

    private final Map<String, Route> probes;
    private final Map<String, Route> routes;
    private final Guard guard;
    private final AtomicInteger connections = new AtomicInteger();

    /** {@code obstacle} says why the process is not ready. It and the routes are called on a connection's loop. */
    public Site(Supplier<Optional<String>> obstacle, Map<String, Route> pages, Guard guard) {
        this.guard = guard;
        Supplier<Page> readiness =
                () -> obstacle.get().map(cause -> Page.text(503, cause)).orElse(Page.text(200, "ready"));
        probes = Map.of(
                "/health",
                query -> CompletableFuture.completedFuture(Page.text(200, "ok")),
                "/ready",
                query -> CompletableFuture.completedFuture(readiness.get()));
        routes = new TreeMap<>(pages);
        routes.putAll(probes);
    }

    /** Returns metrics in Prometheus' text format. */
    public static Page metricsPage(MetricSnapshots snapshots) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create().write(text, snapshots);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Page(200, PrometheusTextFormatWriter.CONTENT_TYPE, text.toString(UTF_8));
    }

    /** Takes a new connection. */
    public void accept(Channel channel) {
        accept(channel, channel.pipeline()::addFirst);
    }

    /** Takes a connection that has handlers already. {@code prepend} puts each of the site's before the one given last. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing can be done about a close that fails.
    public void accept(Channel channel, Consumer<ChannelHandler> prepend) {
        channel.closeFuture().addListener(closed -> connections.decrementAndGet());
        if (connections.incrementAndGet() > MOST_CONNECTIONS) {
            channel.close();
        } else {
            prepend.accept(new Exchange());
            prepend.accept(new HttpServerCodec());
            prepend.accept(new ReadTimeoutHandler(IDLE_SECONDS));
        }
    }

    private CompletableFuture<Page> page(HttpRequest request, SocketAddress peer) {
        if (request.decoderResult().isFailure()) {
            return CompletableFuture.completedFuture(Page.text(400, "this is not HTTP"));
        }
        QueryStringDecoder uri = new QueryStringDecoder(request.uri());
        Route route = routes.get(uri.rawPath());
        if (route == null) {
            return CompletableFuture.completedFuture(
                    Page.text(404, "the pages are " + String.join(", ", routes.keySet())));
        }
        Visit visit;
        try {
            visit = new Visit(uri.parameters(), request.headers(), peer);
        } catch (IllegalArgumentException e) {
            return CompletableFuture.completedFuture(Page.text(400, "the query has a broken % escape"));
        }
        Guard asked = probes.containsKey(uri.rawPath()) ? Guard.NONE : guard;
        // Composed, so that a page that throws fails like one that fails later.
        return CompletableFuture.completedFuture(visit)
                .thenCompose(same -> asked.refusal(visit)
                        .map(CompletableFuture::completedFuture)
                        .orElseGet(() -> route.apply(visit)))
                .exceptionally(failure -> {
                    LOG.error("The page {} failed", uri.rawPath(), failure);
                    return Page.text(500, "the page failed, and the log says why");
                });
    }

    /** One request and its response; the connection then closes. */
    @SuppressWarnings("FutureReturnValueIgnored") // Every outcome ends in a close.
    private final class Exchange extends SimpleChannelInboundHandler<Object> {
        private boolean asked;

        @Override
        protected void channelRead0(ChannelHandlerContext context, Object message) {
            if (message instanceof HttpRequest request && !asked) {
                asked = true;
                page(request, context.channel().remoteAddress())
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
                    .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE)
                    .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE)
                    .setInt(HttpHeaderNames.CONTENT_LENGTH, response.content().readableBytes());
            if (response.status().equals(HttpResponseStatus.UNAUTHORIZED)) {
                response.headers().set(HttpHeaderNames.WWW_AUTHENTICATE, "Basic realm=\"Ringway\", charset=\"UTF-8\"");
            }
            return response;
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            context.close();
        }
    }
}
