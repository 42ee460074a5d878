package dev.ringway.bench.store;

import static dev.ringway.bench.store.Load.Kind.CREATE;
import static dev.ringway.bench.store.Load.Kind.INCREMENT;
import static dev.ringway.bench.store.Load.Kind.READ;
import static dev.ringway.bench.store.Load.Kind.WRITE;

import dev.ringway.bench.Table;
import dev.ringway.testing.Certificate;
import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.Program;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;

/**
 * {@code ./benchmark store [PART [PATTERN]]}. The parts are valkey, etcd, cassandra, failover, large, features and tls. The pattern
 * picks rows by their label.
 */
public final class Suite {
    private static final List<String> PARTS =
            List.of("valkey", "etcd", "cassandra", "failover", "large", "features", "tls");
    private static final Load PIPELINED = Load.of(WRITE, 8, 16);
    private static final Load WRITES = Load.of(WRITE, 128, 1);
    private static final Load READS = Load.of(READ, 128, 1);
    private static final Load CREATES = Load.of(CREATE, 128, 1);
    private static final Load INCREMENTS = Load.of(INCREMENT, 128, 1);
    private static final Duration TURN = Duration.ofMillis(1500);
    private static final int ROUNDS = 5;

    private final Table table = new Table("Work", "Peer", "Ours", "Peer's", "Ratio", "Goal");
    private final Pattern wanted;
    private double startSeconds;

    private Suite(Pattern wanted) {
        this.wanted = wanted;
    }

    public static void main(String[] args) {
        if (args.length > 0 && !PARTS.contains(args[0])) {
            System.err.println("benchmark: the store's parts are " + String.join(", ", PARTS));
            System.exit(2);
        }
        Suite suite = new Suite(Pattern.compile(args.length > 1 ? args[1] : "", Pattern.CASE_INSENSITIVE));
        for (String part : args.length == 0 ? PARTS : List.of(args[0])) {
            try (Ringway ours = suite.timed(Ringway::start)) {
                switch (part) {
                    case "valkey" -> suite.besideValkey(ours);
                    case "etcd" -> suite.besideEtcd(ours);
                    case "cassandra" -> suite.besideCassandra(ours);
                    case "failover" -> suite.failover(ours);
                    case "features" -> features(ours);
                    case "tls" -> suite.encrypted(ours);
                    default -> suite.beyondMemory(ours);
                }
            }
        }
        if (!List.of(args).contains("features")) {
            suite.table.print();
        }
        System.exit(0); // The peers' clients leave threads behind.
    }

    private <T> T timed(Supplier<T> start) {
        long before = System.nanoTime();
        T started = start.get();
        startSeconds = (System.nanoTime() - before) / 1e9;
        return started;
    }

    private void besideValkey(Ringway ours) {
        try (Valkey valkey = new Valkey()) {
            warm(ours, Duration.ofSeconds(20));
            warm(valkey, Duration.ofSeconds(2));
            rate("Write, 8 connections × 16", PIPELINED, ours, valkey, "2×");
            if (wanted.matcher("Floor").find()) {
                alone(
                        "Floor: three bare RocksDBs, 128 writes a sync",
                        Floor.rate(ours.cluster().folder(), PIPELINED));
            }
            rate("Write, 8 × 16, plain client", PIPELINED, ours.withPlainClients(), valkey, "");
            rate("Write, 128 connections", WRITES, ours, valkey, "1.25×");
            rate("Read, 8 × 16 (Valkey asks no replica)", Load.of(READ, 8, 16), ours, valkey, "");
            rate("INCR of one hot key, 8 × 16", Load.of(INCREMENT, 8, 16).on(1, 0), ours, valkey, "");
            latency(ours, valkey);
            rate("Write of 100 KB, 16 connections", Load.of(WRITE, 16, 1).on(1000, 100_000), ours, valkey, "");
        }
    }

    private void besideEtcd(Ringway ours) {
        try (Etcd etcd = new Etcd()) {
            warm(ours, Duration.ofSeconds(20));
            warm(etcd, Duration.ofSeconds(12));
            rate("Write, 128 in flight", WRITES, ours, etcd, "3×");
            rate("Read, linearizable", READS, ours, etcd, "6×");
            rate("INCR; get, then compare-and-put", INCREMENTS, ours, etcd, "10×");
            rate("SET NX; compare-and-put", CREATES, ours, etcd, "10×");
            latency(ours, etcd);
        }
    }

    private void besideCassandra(Ringway ours) {
        double ourStart = startSeconds;
        try (Cassandra cassandra = timed(Cassandra::new)) {
            warm(cassandra, Duration.ofMinutes(5));
            warm(ours, Duration.ofSeconds(20));
            rate("Write, 128 in flight", WRITES, ours, cassandra, "7×");
            rate("Read; at QUORUM", READS, ours, cassandra, "6×");
            rate("SET NX; IF NOT EXISTS", CREATES, ours, cassandra, "");
            less("Peak memory of a node, MiB", "Cassandra", ours.peakMebibytes(), cassandra.peakMebibytes(), "512 MiB");
            less("Time to serve, s", "Cassandra", ourStart, startSeconds, "5 s");
        }
    }

    private void failover(Ringway ours) {
        double start = startSeconds;
        warm(ours, Duration.ofSeconds(8));
        double worst = Math.max(Failover.ours(ours), Math.max(Failover.ours(ours), Failover.ours(ours)));
        less("Keys out of service after kill -9, s", "Valkey Cluster", worst, Failover.valkeyCluster(), "2 s");
        alone("Time to serve, s", start);
    }

    /** Stores ten times what a node may keep in memory. The system's own page cache is not limited. */
    private void beyondMemory(Ringway ours) {
        int allowance = 32 << 20;
        ours.cluster().down();
        List.of(1, 2, 3).forEach(node -> ours.cluster().configure(node, "memory: " + allowance));
        ours.cluster().up();
        Load writes = PIPELINED.on(allowance / 100, 1000);
        Load reads = Load.of(READ, 8, 16).on(writes.keys(), writes.valueBytes());
        for (int keys : new int[] {writes.keys() / 10, writes.keys()}) {
            ours.run(Tally.filling(writes.on(keys, writes.valueBytes())));
            for (Load load : List.of(reads, writes)) {
                Load sized = load.on(keys, load.valueBytes());
                measure(ours, sized, Duration.ofSeconds(5));
                alone(
                        "%s of 1 KB, 8 × 16, with %d MB stored and 32 MiB allowed"
                                .formatted(load.kind() == READ ? "Read" : "Write", keys / 1000),
                        measure(ours, sized, Duration.ofSeconds(5)).rate());
            }
        }
        alone("Peak memory of a node then, MiB", ours.peakMebibytes());
    }

    private static void features(Ringway ours) {
        try (Valkey valkey = new Valkey()) {
            Features.compare(ours.cluster().port(1), valkey.port());
        }
    }

    /** Plain clients of one node, first in the clear and then with TLS for them and between the nodes. */
    private void encrypted(Ringway ours) {
        LocalCluster cluster = ours.cluster();
        redisBenchmark(cluster, "in the clear", "");
        cluster.down();
        Certificate certificate = Certificate.create(cluster.folder(), "store");
        for (int node = 1; node <= 3; node++) {
            cluster.configure(node, "tls: {cert: %s, key: %s}".formatted(certificate.file(), certificate.key()));
        }
        cluster.up();
        redisBenchmark(cluster, "with TLS", " --tls --cacert " + certificate.file());
    }

    private void redisBenchmark(LocalCluster cluster, String label, String flags) {
        String command = "redis-benchmark --csv -t set,get -n 400000 -c 8 -P 16 -d 100 -r 100000 -p " + cluster.port(1);
        Program.run(cluster.folder(), (command + flags).split(" ")); // Warms up.
        Pattern.compile("\"([SG]ET)\",\"([\\d.]+)")
                .matcher(Program.run(cluster.folder(), (command + flags).split(" ")))
                .results()
                .forEach(row -> alone(
                        "redis-benchmark " + row.group(1) + ", 8 × 16, " + label, Double.parseDouble(row.group(2))));
    }

    private static void warm(Contender contender, Duration time) {
        System.err.println("warming up " + contender.name());
        contender.run(Tally.filling(PIPELINED));
        List<Load> loads = List.of(WRITES, READS, CREATES, contender instanceof Cassandra ? WRITES : INCREMENTS);
        for (int turn = 0; turn < 2 * loads.size(); turn++) {
            measure(contender, loads.get(turn % loads.size()), time.dividedBy(2L * loads.size()));
        }
        System.err.println("warmed up " + contender.name());
    }

    private static Tally measure(Contender contender, Load load, Duration time) {
        Tally tally = Tally.lasting(time, load);
        contender.run(tally);
        return tally;
    }

    /** Returns the medians of ours and the peer's, measured in turns. */
    private static double[] compare(Load load, Contender ours, Contender peer, ToDoubleFunction<Tally> figure) {
        List<Double> ourFigures = new ArrayList<>();
        List<Double> peerFigures = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            ourFigures.add(figure.applyAsDouble(measure(ours, load, TURN)));
            peerFigures.add(figure.applyAsDouble(measure(peer, load, TURN)));
        }
        System.err.println(load + ": " + ourFigures.stream().map(Table::figure).toList() + " beside "
                + peerFigures.stream().map(Table::figure).toList());
        return new double[] {Table.median(ourFigures), Table.median(peerFigures)};
    }

    private void rate(String label, Load load, Contender ours, Contender peer, String goal) {
        if (wanted.matcher(label).find()) {
            double[] rates = compare(load, ours, peer, Tally::rate);
            row(label, peer.name(), rates[0], rates[1], rates[0] / rates[1], goal);
        }
    }

    private void latency(Contender ours, Contender peer) {
        String label = "One write at a time, median ms";
        if (wanted.matcher(label).find()) {
            double[] millis = compare(Load.of(WRITE, 1, 1), ours, peer, Tally::medianMillis);
            less(label, peer.name(), millis[0], millis[1], "over 1×");
        }
    }

    /** Adds a row in which less is better. */
    private void less(String label, String peer, double ours, double theirs, String goal) {
        row(label, peer, ours, theirs, theirs / ours, goal);
    }

    private void row(String label, String peer, double ours, double theirs, double ratio, String goal) {
        table.add(label, peer, Table.figure(ours), Table.figure(theirs), Table.ratio(ratio), goal);
    }

    private void alone(String label, double ours) {
        table.add(label, "", Table.figure(ours), "", "", "");
    }
}
