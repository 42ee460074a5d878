package dev.ringway.net.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.net.transport.Address;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Wire;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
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

    private String get(String path) {
        try (Wire wire = new Wire(port)) {
            wire.write("GET " + path + " HTTP/1.1\r\n\r\n");
            return wire.readToEnd();
        }
    }
}
