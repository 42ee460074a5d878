package dev.ringway.bench;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs JMH benchmarks of ours and a peer's in turns, each in a fresh JVM, and prints a table of ratios. */
public final class Contest {
    private static final TimeValue ITERATION = TimeValue.milliseconds(150);

    private final Pattern wanted;
    private final Table table = new Table("Ours", "Peer", "Nodes", "Ours, ns", "Peer, ns", "Ratio", "Goal");
    private final Map<Run, Double> scores = new HashMap<>();

    /** One JMH method with its parameters. Its class has a parameter {@code nodes}. */
    public record Run(String label, Class<?> benchmarks, String method, Map<String, String> parameters) {
        public static Run of(String label, Class<?> benchmarks, String method) {
            return new Run(label, benchmarks, method, Map.of());
        }

        public Run with(String parameter, Object value) {
            Map<String, String> more = new HashMap<>(parameters);
            more.put(parameter, value.toString());
            return new Run(label, benchmarks, method, more);
        }
    }

    /** Takes a suite's arguments: none, or a pattern that picks rows by our label. */
    public Contest(String[] args) {
        wanted = Pattern.compile(args.length == 0 ? "" : args[0], Pattern.CASE_INSENSITIVE);
    }

    /** Adds a row at 10, 100 and 1,000 nodes. */
    public void row(Run ours, Run peer, String goal) {
        row(ours, peer, goal, List.of(10, 100, 1000));
    }

    public void row(Run ours, Run peer, String goal, List<Integer> nodeCounts) {
        if (!wanted.matcher(ours.label()).find()) {
            return;
        }
        List<double[]> pairs = new ArrayList<>();
        for (int nodes : nodeCounts) {
            pairs.add(new double[] {score(ours.with("nodes", nodes)), score(peer.with("nodes", nodes))});
        }
        table.add(
                ours.label(),
                peer.label(),
                joined(nodeCounts, nodes -> String.format("%,d", nodes)),
                joined(pairs, pair -> Table.figure(pair[0])),
                joined(pairs, pair -> Table.figure(pair[1])),
                joined(pairs, pair -> Table.ratio(pair[1] / pair[0])),
                goal);
    }

    public void print() {
        table.print();
    }

    private static <T> String joined(List<T> items, Function<T, String> text) {
        return items.stream().map(text).collect(Collectors.joining(" / "));
    }

    private double score(Run run) {
        return scores.computeIfAbsent(run, Contest::measure);
    }

    // The median iteration, so that one interruption does not decide a ratio.
    private static double measure(Run run) {
        System.err.println("measuring " + run.label() + " " + run.parameters());
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(Pattern.quote(run.benchmarks().getName() + "." + run.method()) + "$")
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(Integer.getInteger("forks", 1))
                // Touched ahead, or a peer that allocates would also pay for first use of each page.
                .jvmArgsAppend("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch")
                .warmupIterations(5)
                .warmupTime(ITERATION)
                .measurementIterations(5)
                .measurementTime(ITERATION)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
        run.parameters().forEach(options::param);
        try {
            return new Runner(options.build())
                    .runSingle()
                    .getPrimaryResult()
                    .getStatistics()
                    .getPercentile(50);
        } catch (RunnerException e) {
            throw new IllegalStateException(run.label() + " failed", e);
        }
    }
}
