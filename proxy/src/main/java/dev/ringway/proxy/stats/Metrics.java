package dev.ringway.proxy.stats;

import dev.ringway.proxy.server.Health;
import dev.ringway.proxy.server.Server;
import dev.ringway.proxy.server.Traffic;
import dev.ringway.proxy.server.Traffic.Count;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Prometheus metrics by pool and by server, read from the pools when they are asked for. */
public final class Metrics {
    private static final String PREFIX = "ringway_proxy_";
    private static final double[] BUCKET_ENDS = IntStream.range(0, Traffic.BUCKETS)
            .mapToDouble(
                    i -> i == Traffic.BUCKETS - 1 ? Double.POSITIVE_INFINITY : (Traffic.FIRST_BUCKET_NANOS << i) / 1e9)
            .toArray();

    private final MetricSnapshots.Builder all = MetricSnapshots.builder();

    private Metrics() {}

    public static MetricSnapshots of(List<PoolView> views) {
        Map<Labels, PoolView> pools = new LinkedHashMap<>();
        Map<Labels, Health> healths = new LinkedHashMap<>();
        Map<Labels, Traffic> traffic = new LinkedHashMap<>();
        for (PoolView pool : views) {
            pools.put(Labels.of("pool", pool.name()), pool);
            for (Server server : pool.servers()) {
                Labels labels = Labels.of("pool", pool.name(), "server", pool.label(server));
                healths.put(labels, server.health());
                traffic.put(labels, server.traffic());
            }
        }
        Metrics metrics = new Metrics();
        metrics.addPools(pools);
        metrics.addHealths(healths);
        metrics.addTraffic(traffic);
        return metrics.all.build();
    }

    private void addPools(Map<Labels, PoolView> pools) {
        gauge("clients", "Connected clients", pools, pool -> pool.clients().connected());
        counter(
                "clients_accepted",
                "Connections from clients",
                pools,
                pool -> pool.clients().accepted());
        counter(
                "clients_failed",
                "Clients refused, cut off or lost",
                pools,
                pool -> pool.clients().failed());
        counter(
                "failures",
                "Errors and misses because of a server",
                pools,
                pool -> pool.routing().failures());
        counter(
                "fragments",
                "Parts of requests that were split",
                pools,
                pool -> pool.routing().fragments());
        gauge(
                "epoch",
                "The map in use",
                pools,
                pool -> pool.routing().routes().map().epoch());
        gauge(
                "changing",
                "1 during a change",
                pools,
                pool -> pool.routing().routes().map().handover().isPresent() ? 1 : 0);
        gauge("sweeps", "Servers being cleaned for a change", pools, PoolView::sweeps);
        gauge("registered", "0 while the map's home does not know the proxy", pools, pool -> pool.registered() ? 1 : 0);
    }

    private void addHealths(Map<Labels, Health> servers) {
        gauge("server_up", "1 while it serves", servers, health -> health.isUp() ? 1 : 0);
        gauge("server_ejected", "1 while others stand in", servers, health -> health.isEjected() ? 1 : 0);
        counter("server_ejections", "Times it was ejected", servers, Health::ejections);
        gauge("server_missed_keys", "Keys listed to be deleted on its return", servers, Health::keysOwed);
    }

    private void addTraffic(Map<Labels, Traffic> servers) {
        counter("server_requests", "Requests sent", servers, traffic -> traffic.get(Count.REQUESTS));
        counter(
                "server_shared_reads",
                "Reads that shared a request",
                servers,
                traffic -> traffic.get(Count.SHARED_READS));
        counter("server_sent_bytes", "Bytes of requests", servers, traffic -> traffic.get(Count.REQUEST_BYTES));
        counter("server_received_bytes", "Bytes of replies", servers, traffic -> traffic.get(Count.REPLY_BYTES));
        counter("server_timeouts", "Connections that timed out", servers, traffic -> traffic.get(Count.TIMEOUTS));
        counter(
                "server_errors",
                "Connections that broke",
                servers,
                traffic -> traffic.get(Count.ERRORS) + traffic.get(Count.CLOSES));
        gauge("server_connections", "Open connections", servers, traffic -> traffic.get(Count.CONNECTIONS));
        gauge("server_awaited_replies", "Requests in flight", servers, traffic -> traffic.get(Count.AWAITED));
        HistogramSnapshot.Builder latency = HistogramSnapshot.builder()
                .name(PREFIX + "server_latency_seconds")
                .help("Time to the reply, for a sample of requests");
        servers.forEach((labels, traffic) -> latency.dataPoint(HistogramDataPointSnapshot.builder()
                .labels(labels)
                .classicHistogramBuckets(ClassicHistogramBuckets.of(BUCKET_ENDS, traffic.latencies()))
                .sum(traffic.get(Count.SAMPLED_NANOS) / 1e9)
                .build()));
        all.metricSnapshot(latency.build());
    }

    private <T> void gauge(String name, String help, Map<Labels, T> sources, ToLongFunction<T> value) {
        GaugeSnapshot.Builder gauge =
                GaugeSnapshot.builder().name(PREFIX + name).help(help);
        sources.forEach((labels, source) ->
                gauge.dataPoint(new GaugeDataPointSnapshot((double) value.applyAsLong(source), labels, null)));
        all.metricSnapshot(gauge.build());
    }

    private <T> void counter(String name, String help, Map<Labels, T> sources, ToLongFunction<T> value) {
        CounterSnapshot.Builder counter =
                CounterSnapshot.builder().name(PREFIX + name).help(help);
        sources.forEach((labels, source) ->
                counter.dataPoint(new CounterDataPointSnapshot((double) value.applyAsLong(source), labels, null, 0)));
        all.metricSnapshot(counter.build());
    }
}
