package dev.ringway.net.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.net.transport.Address;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Wire;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class HttpEndpointTest {
    private final int port = Ports.free();

    @Test
    void servesMetricsHealthAndReadiness() throws IOException {
        MetricSnapshots metrics = MetricSnapshots.of(GaugeSnapshot.builder()
                .name("up")
                .dataPoint(new GaugeDataPointSnapshot(1, Labels.of("pool", "a\"b"), null))
                .build());
        try (HttpEndpoint endpoint =
                HttpEndpoint.open(Address.loopback(port), () -> metrics, () -> Optional.of("no map"), Map.of())) {
            assertThat(get("/metrics")).startsWith("HTTP/1.1 200").contains("up{pool=\"a\\\"b\"} 1");
            assertThat(get("/health")).startsWith("HTTP/1.1 200");
            assertThat(get("/ready")).startsWith("HTTP/1.1 503").endsWith("no map\n");
            assertThat(get("/other")).startsWith("HTTP/1.1 404").contains("/health, /metrics, /ready");
        }
    }

    @Test
    void aPageThatFailsIsLoggedAndItsCauseIsNotShown() throws IOException {
        Map<String, HttpEndpoint.Route> pages = Map.of(
                "/now",
                visit -> {
                    throw new IllegalStateException("first cause");
                },
                "/later",
                visit -> CompletableFuture.failedFuture(new IllegalStateException("second cause")));
        PrintStream err = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, UTF_8));
        try (HttpEndpoint endpoint =
                HttpEndpoint.open(Address.loopback(port), MetricSnapshots::of, Optional::empty, pages)) {
            assertThat(get("/now")).startsWith("HTTP/1.1 500").doesNotContain("cause");
            assertThat(get("/later")).startsWith("HTTP/1.1 500").doesNotContain("cause");
            assertThat(get("/now?a=%zz")).startsWith("HTTP/1.1 400");
        } finally {
            System.setErr(err);
        }
        assertThat(log.toString(UTF_8)).contains("/now failed", "first cause", "/later failed", "second cause");
    }

    @Test
    void aPeerIsOfThisMachineOnlyOverLoopback() {
        assertThat(List.of("127.0.0.1", "::1", "192.0.2.1", "2001:db8::1"))
                .filteredOn(peer -> new Visit(Map.of(), EmptyHttpHeaders.INSTANCE, new InetSocketAddress(peer, 1))
                        .isFromThisMachine())
                .containsExactly("127.0.0.1", "::1");
    }

    private String get(String path) {
        try (Wire wire = new Wire(port)) {
            wire.write("GET " + path + " HTTP/1.1\r\n\r\n");
            return wire.readToEnd();
        }
    }
}
