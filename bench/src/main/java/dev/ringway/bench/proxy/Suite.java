package dev.ringway.bench.proxy;

import dev.ringway.bench.Table;
import dev.ringway.bench.proxy.Work.Oddity;
import dev.ringway.testing.Certificate;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import dev.ringway.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code ./benchmark proxy [PATTERN]} runs the rows whose labels hold the pattern. Each figure is a median of turns. */
public final class Suite {
    private static final int TURNS = 5;
    private static final int WARM_UP_TURNS = 3;
    private static final List<Work> ROWS = List.of(
            new Work("pipeline 1", 50, 1, 100, 1, 30_000),
            new Work("pipeline 16", 50, 16, 100, 1, 200_000),
            new Work("pipeline 128", 50, 128, 100, 1, 400_000),
            new Work("20 keys a read", 50, 1, 100, 20, 30_000),
            new Work("200 keys a read", 50, 1, 100, 200, 4000),
            new Work("pipeline 16, 200-byte keys", 50, 16, 100, 1, 100_000, Oddity.LONG_KEYS),
            new Work("pipeline 16, TLS", 50, 16, 100, 1, 200_000, Oddity.TLS),
            new Work("pipeline 16, 100 servers", 50, 16, 100, 1, 60_000, Oddity.MANY_SERVERS),
            new Work("1,000 connections", 1000, 1, 100, 1, 25_000),
            new Work("100 KB values", 50, 1, 100_000, 1, 5000));

    private final Path folder = Checkout.path("bench/target/proxy");
    private final Table table = new Table(
            "Work",
            "Ours, /s",
            "twemproxy, /s",
            "Rate",
            "CPU, µs",
            "twemproxy's",
            "Less CPU",
            "Servers and load, µs",
            "p99, ms",
            "twemproxy's",
            "Peak MiB");

    private record Contender(Program program, int port, boolean tls) implements AutoCloseable {
        double cpuSeconds() {
            return program.process().info().totalCpuDuration().orElseThrow().toNanos() / 1e9;
        }

        @Override
        public void close() {
            program.close();
        }
    }

    private record Turn(double rate, double cpuMicros, double otherMicros, double p99Millis) {}

    private Suite() {}

    public static void main(String[] args) throws IOException {
        Suite suite = new Suite();
        Pattern wanted = Pattern.compile(args.length == 0 ? "" : args[0]);
        for (Oddity oddity : Oddity.values()) {
            suite.run(true, oddity, wanted);
        }
        suite.run(false, Oddity.NONE, wanted);
        suite.table.print();
    }

    private void run(boolean redis, Oddity oddity, Pattern wanted) throws IOException {
        String prefix = redis ? "Redis, " : "memcached, ";
        List<Work> rows = ROWS.stream()
                .filter(work -> work.oddity() == oddity)
                .filter(work -> wanted.matcher(prefix + work.label()).find())
                .toList();
        if (rows.isEmpty()) {
            return;
        }
        List<Server> servers = Stream.generate(() -> redis ? Server.redis() : Server.memcached("-m", "1024"))
                .limit(oddity == Oddity.MANY_SERVERS ? 100 : 3)
                .toList();
        // twemproxy is fastest with small buffers for small values, and large ones for large.
        String twemproxy = "nutcracker -a 127.0.0.1 -o log -p pid -m ";
        String settings = "  redis: " + redis + "\n";
        String tls = oddity == Oddity.TLS ? tlsSetting() : "";
        try (Contender ours = start(Checkout.path("ringway").toString(), "proxy", settings + tls, servers);
                Contender small = start("env", twemproxy + 512, settings, servers);
                Contender large = start("env", twemproxy + 131_072, settings, servers)) {
            for (Work work : rows) {
                row(prefix + work.label(), redis, work, ours, work.isLarge() ? large : small);
            }
        } finally {
            servers.forEach(Server::close);
        }
    }

    private String tlsSetting() throws IOException {
        Certificate made = Certificate.create(Files.createDirectories(folder), "proxy");
        return "  listen_tls: {certificate: " + made.file() + ", key: " + made.key() + "}\n";
    }

    private Contender start(String program, String flags, String settings, List<Server> servers) throws IOException {
        int port = Ports.free();
        StringBuilder config = new StringBuilder("pool:\n  listen: 127.0.0.1:" + port + "\n" + settings
                + "  auto_eject_hosts: true\n  timeout: 10000\n  backlog: 2048\n  servers:\n");
        for (int i = 0; i < servers.size(); i++) {
            config.append("   - " + servers.get(i).address() + ":1 server" + i + "\n");
        }
        Files.writeString(Files.createDirectories(folder).resolve(port + ".yml"), config);
        String[] command = Stream.concat(
                        Stream.of(program), Stream.of((flags + " -c " + port + ".yml -s " + Ports.free()).split(" ")))
                .toArray(String[]::new);
        return new Contender(Program.start(folder, command).awaitPort(port), port, settings.contains("listen_tls"));
    }

    private void row(String label, boolean redis, Work work, Contender ours, Contender peer) throws IOException {
        System.err.println(label);
        if (redis) {
            RedisLoad.run(
                    new Work("", 50, work.isLarge() ? 1 : 64, work.valueBytes(), 1, 3 * work.keys()),
                    ours.port,
                    ours.tls);
        } else {
            MemcachedLoad.fill(work, ours.port);
        }
        for (int i = 0; i < WARM_UP_TURNS; i++) {
            turn(redis, work, ours);
        }
        List<Turn> our = new ArrayList<>();
        List<Turn> their = new ArrayList<>();
        for (int i = 0; i < TURNS; i++) {
            their.add(turn(redis, work, peer));
            our.add(turn(redis, work, ours));
        }
        table.add(
                label,
                Table.figure(median(our, Turn::rate)),
                Table.figure(median(their, Turn::rate)),
                Table.ratio(median(our, Turn::rate) / median(their, Turn::rate)),
                Table.figure(median(our, Turn::cpuMicros)),
                Table.figure(median(their, Turn::cpuMicros)),
                Table.ratio(median(their, Turn::cpuMicros) / median(our, Turn::cpuMicros)),
                Table.figure(median(our, Turn::otherMicros)),
                Table.figure(median(our, Turn::p99Millis)),
                Table.figure(median(their, Turn::p99Millis)),
                peakMebibytes(ours));
    }

    private static Turn turn(boolean redis, Work work, Contender proxy) throws IOException {
        double before = proxy.cpuSeconds();
        double allBefore = machineCpuSeconds();
        Work.Result result = redis ? RedisLoad.run(work, proxy.port, proxy.tls) : MemcachedLoad.run(work, proxy.port);
        double cpu = proxy.cpuSeconds() - before;
        double other = machineCpuSeconds() - allBefore - cpu;
        return new Turn(
                result.requests() / result.seconds(),
                1e6 * cpu / result.requests(),
                1e6 * other / result.requests(),
                result.p99Millis());
    }

    // The first line has hundredths of a second as user, nice, system, idle, waiting, and in two kinds of interrupt.
    private static double machineCpuSeconds() throws IOException {
        String[] times = Files.readAllLines(Path.of("/proc/stat")).get(0).split(" +", -1);
        return IntStream.of(1, 2, 3, 6, 7)
                        .mapToLong(i -> Long.parseLong(times[i]))
                        .sum()
                / 100.0;
    }

    private static double median(List<Turn> turns, ToDoubleFunction<Turn> figure) {
        return Table.median(turns.stream().map(figure::applyAsDouble).toList());
    }

    private static String peakMebibytes(Contender proxy) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + proxy.program.process().pid() + "/status")).stream()
                .filter(line -> line.startsWith("VmHWM"))
                .map(line -> Long.toString(Long.parseLong(line.replaceAll("\\D", "")) >> 10))
                .findFirst()
                .orElseThrow();
    }
}
