package dev.ringway.bench.proxy;

import dev.ringway.testing.Program;
import java.util.List;

/** Runs redis-benchmark. */
final class RedisLoad {
    private RedisLoad() {}

    static Work.Result run(Work work, int port, boolean tls) {
        String benchmark = "redis-benchmark --csv -h 127.0.0.1 -p %d -c %d -P %d -d %d -r %d -n %d %s"
                .formatted(
                        port,
                        work.connections(),
                        work.pipeline(),
                        work.valueBytes(),
                        work.keys(),
                        work.requests(),
                        tls ? "--tls --insecure " : "");
        String script = benchmark
                + (work.keysPerRead() == 1 ? "-t set,get" : "mget" + " key:__rand_int__".repeat(work.keysPerRead()));
        if (work.oddity() == Work.Oddity.LONG_KEYS) {
            // 94 Cyrillic letters and 12 digits, spelt so that no locale matters.
            String key = "$(printf '" + "\\320\\266".repeat(94) + "')__rand_int__";
            script = benchmark + "set " + key + " " + "v".repeat(work.valueBytes()) + "; " + benchmark + "get " + key;
        }
        // The columns are the test, the rate, and the mean, least, 50th, 95th, 99th and greatest latency.
        List<String[]> tests = Program.run(new ProcessBuilder("sh", "-ec", script))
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
