package dev.ringway.bench.proxy;

import dev.ringway.testing.Program;
import java.util.List;

/** Runs redis-benchmark. */
final class RedisLoad {
    private RedisLoad() {}

    static Work.Result run(Work work, int port) {
        String command = "redis-benchmark --csv -h 127.0.0.1 -p %d -c %d -P %d -d %d -r %d -n %d %s"
                .formatted(
                        port,
                        work.connections(),
                        work.pipeline(),
                        work.valueBytes(),
                        work.keys(),
                        work.requests(),
                        work.keysPerRead() == 1
                                ? "-t set,get"
                                : "mget" + " key:__rand_int__".repeat(work.keysPerRead()));
        // The columns are the test, the rate, and the mean, least, 50th, 95th, 99th and greatest latency.
        List<String[]> tests = Program.run(new ProcessBuilder(command.split(" ")))
                .lines()
                .filter(line -> line.startsWith("\"") && !line.startsWith("\"test"))
                .map(line -> line.replace("\"", "").split(","))
                .toList();
        return new Work.Result(
                (long) tests.size() * work.requests(),
                tests.stream()
                        .mapToDouble(test -> work.requests() / Double.parseDouble(test[1]))
                        .sum(),
                tests.stream()
                        .mapToDouble(test -> Double.parseDouble(test[6]))
                        .max()
                        .orElseThrow());
    }
}
