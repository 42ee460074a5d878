package dev.ringway.simulation;

import dev.ringway.simulation.run.Failover;
import dev.ringway.simulation.run.Failure;
import dev.ringway.simulation.run.Run;
import dev.ringway.simulation.variant.BrokenBuild;
import dev.ringway.simulation.variant.Variant;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What {@code ./soak} runs. Exit status: 0 all held, 1 something failed, 2 bad arguments. */
public final class Soak {
    private static final long SEEDS = 1_000_000;
    private static final long SEEDS_A_REPORT = 10_000;
    private static final int MOST_FAILURES = 10;
    private static final String USAGE = "usage: ./soak [seeds [COUNT [FIRST]] | variants [PART-OF-NAME] | scale]";

    private Soak() {}

    public static void main(String[] args) {
        String command = args.length == 0 ? "all" : args[0];
        boolean numbers = Stream.of(args).skip(1).allMatch(argument -> argument.matches("\\d{1,15}"));
        boolean held;
        if (args.length == 0) {
            held = seeds(0, SEEDS) && variants("");
        } else if (command.equals("seeds") && args.length <= 3 && numbers) {
            held = seeds(
                    args.length > 2 ? Long.parseLong(args[2]) : 0, args.length > 1 ? Long.parseLong(args[1]) : SEEDS);
        } else if (command.equals("variants") && args.length <= 2) {
            held = variants(args.length > 1 ? args[1] : "");
        } else if (command.equals("scale") && args.length == 1) {
            held = scale();
        } else {
            System.err.println(USAGE);
            System.exit(2);
            return;
        }
        System.exit(held ? 0 : 1);
    }

    private static boolean seeds(long first, long count) {
        LongAdder done = new LongAdder();
        LongAdder unknown = new LongAdder();
        LongAdder changes = new LongAdder();
        int failed = 0;
        for (long tried = 0; tried < count && failed < MOST_FAILURES; ) {
            long batch = Math.min(SEEDS_A_REPORT, count - tried);
            List<Run.Result> results = LongStream.range(first + tried, first + tried + batch)
                    .parallel()
                    .mapToObj(Run::of)
                    .toList();
            tried += batch;
            for (Run.Result result : results) {
                done.add(result.done());
                unknown.add(result.unknown());
                changes.add(result.changes());
                if (result.failure().isPresent()) {
                    Failure failure = result.failure().get();
                    System.out.printf(
                            "seed %d: %s: %s%nto run it again: ./soak seeds 1 %1$d%n",
                            result.seed(), failure.kind(), failure.detail());
                    failed++;
                }
            }
            System.out.printf(
                    Locale.ROOT,
                    "%,d seeds held, %,d failed: %,d commands done, %,d unknown writes, %,d changes of the map%n",
                    tried - failed,
                    failed,
                    done.sum(),
                    unknown.sum(),
                    changes.sum());
        }
        return failed == 0;
    }

    private static boolean variants(String part) {
        Path checkout = Path.of(System.getProperty("ringway.root", "."));
        List<Variant> variants = Variant.all(checkout).stream()
                .filter(variant -> variant.name().contains(part))
                .toList();
        int caught = 0;
        for (Variant variant : variants) {
            Optional<BrokenBuild.Catch> found = new BrokenBuild(variant, checkout).hunt(0, SEEDS);
            System.out.println(found.map(at -> "caught at seed " + at.seed()).orElse("MISSED") + ": " + variant);
            if (found.isPresent() && variants.size() == 1) {
                System.out.println(found.get().explanation());
            }
            caught += found.isPresent() ? 1 : 0;
        }
        System.out.println(caught + " of " + variants.size() + " variants caught");
        return caught > 0 && caught == variants.size();
    }

    private static boolean scale() {
        System.out.println(
                "| Nodes | Claims at start, a node | Idle, a node | Claims after a kill | Sent for them | Served again |");
        System.out.println("|---|---|---|---|---|---|");
        for (int nodes : List.of(3, 10, 50, 200)) {
            Failover failover = Failover.measure(nodes);
            System.out.printf(
                    Locale.ROOT,
                    "| %d | %,d | %,d messages/s, %,d B/s | %,d | %,d kB | %,d ms |%n",
                    nodes,
                    failover.claimsAtStart() / nodes,
                    failover.idleMessages() / nodes,
                    failover.idleBytes() / nodes,
                    failover.claims(),
                    failover.bytes() / 1000,
                    failover.millis());
        }
        return true;
    }
}
