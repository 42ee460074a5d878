package dev.ringway.store.monitor;

import dev.ringway.replication.host.Counter;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.store.route.Traffic;
import dev.ringway.store.status.Vital;
import dev.ringway.store.status.Vitals;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.DoubleStream;

/** A node's vitals for Prometheus. */
final class Metrics {
    private static final String PREFIX = "ringway_store_";
    // Prometheus works these out from the totals, over whatever time its user likes.
    private static final Set<Vital> RATES = EnumSet.of(
            Vital.COMMANDS_PER_SECOND,
            Vital.LATENCY_P50_MICROS,
            Vital.LATENCY_P99_MICROS,
            Vital.COPIED_BYTES_PER_SECOND);

    private Metrics() {}

    static MetricSnapshots of(Vitals vitals, Traffic.Totals traffic) {
        MetricSnapshots.Builder all = MetricSnapshots.builder();
        for (Vital vital : Vital.values()) {
            if (!RATES.contains(vital)) {
                all.metricSnapshot(gauge(PREFIX + vital.label(), vital.meaning(), vitals.get(vital)));
            }
        }
        for (Counter counter : Counter.values()) {
            String label = Vitals.label(counter);
            all.metricSnapshot(counter(label, "Replication: " + label.replace('_', ' ') + ".", vitals.count(counter)));
        }
        Runtime jvm = Runtime.getRuntime();
        return all.metricSnapshot(counter("forwarded", "Jobs sent on to their coordinators.", vitals.forwarded()))
                .metricSnapshot(gauge(PREFIX + "heap_bytes", "The heap in use.", jvm.totalMemory() - jvm.freeMemory()))
                .metricSnapshot(gauge(PREFIX + "max_heap_bytes", "The most heap that may be used.", jvm.maxMemory()))
                .metricSnapshot(durations(traffic))
                .metricSnapshot(failures(traffic))
                .build();
    }

    private static MetricSnapshot gauge(String name, String help, long value) {
        return GaugeSnapshot.builder()
                .name(name)
                .help(help)
                .dataPoint(
                        GaugeDataPointSnapshot.builder().value((double) value).build())
                .build();
    }

    private static MetricSnapshot counter(String name, String help, long total) {
        return CounterSnapshot.builder()
                .name(PREFIX + name)
                .help(help)
                .dataPoint(point(total, Labels.EMPTY))
                .build();
    }

    private static CounterDataPointSnapshot point(long total, Labels labels) {
        return CounterDataPointSnapshot.builder()
                .labels(labels)
                .value((double) total)
                .build();
    }

    private static MetricSnapshot durations(Traffic.Totals traffic) {
        double[] bounds = DoubleStream.concat(
                        Arrays.stream(Traffic.boundsInMicros()).mapToDouble(micros -> micros / 1e6),
                        DoubleStream.of(Double.POSITIVE_INFINITY))
                .toArray();
        long[] counts = traffic.buckets().stream().mapToLong(Long::longValue).toArray();
        return HistogramSnapshot.builder()
                .name(PREFIX + "command_duration_seconds")
                .help("The time from reading a command on keys to having its reply.")
                .dataPoint(HistogramDataPointSnapshot.builder()
                        .classicHistogramBuckets(ClassicHistogramBuckets.of(bounds, counts))
                        .sum(traffic.nanos() / 1e9)
                        .build())
                .build();
    }

    private static MetricSnapshot failures(Traffic.Totals traffic) {
        CounterSnapshot.Builder failures = CounterSnapshot.builder()
                .name(PREFIX + "command_failures")
                .help("Commands that the store could not run, or whose outcome it does not know.");
        for (Outcome outcome : EnumSet.complementOf(EnumSet.of(Outcome.DONE, Outcome.MOVED))) {
            failures.dataPoint(point(
                    traffic.failures().getOrDefault(outcome, 0L),
                    Labels.of("cause", outcome.name().toLowerCase(Locale.ROOT))));
        }
        return failures.build();
    }
}
