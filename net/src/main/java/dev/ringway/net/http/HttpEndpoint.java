package dev.ringway.net.http;

import dev.ringway.net.transport.Address;
import dev.ringway.net.transport.Listener;
import dev.ringway.net.transport.Loops;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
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

    /** Makes a page. */
    public interface Route extends Function<Visit, CompletableFuture<Page>> {}

    private final Loops loops = new Loops("ringway-http", 1);

    private HttpEndpoint() {}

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
        routes.put("/metrics", now(() -> Site.metricsPage(metrics.get())));
        Site site = new Site(obstacle, routes, Site.Guard.NONE);
        HttpEndpoint endpoint = new HttpEndpoint();
        try {
            Listener.open(endpoint.loops, address, Listener.Options.DEFAULT, (loop, channel) -> site.accept(channel));
        } catch (IOException e) {
            endpoint.close();
            throw e;
        }
        return endpoint;
    }

    /** Returns a route that takes no parameters and answers at once. */
    public static Route now(Supplier<Page> page) {
        return visit -> CompletableFuture.completedFuture(page.get());
    }

    @Override
    public void close() {
        loops.close();
    }
}
