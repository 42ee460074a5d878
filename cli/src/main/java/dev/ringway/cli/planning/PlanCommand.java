package dev.ringway.cli.planning;

import dev.ringway.cli.common.ByteSize;
import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Console;
import dev.ringway.cli.common.MeasureOptions;
import dev.ringway.cli.common.OutputFile;
import dev.ringway.cli.common.Placed;
import dev.ringway.cli.common.PlacementOptions;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.formats.map.MapFile;
import dev.ringway.ownership.Movement;
import dev.ringway.placement.Placement;
import dev.ringway.report.PlanReport;
import dev.ringway.report.page.Words;
import dev.ringway.scenario.Transfer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code ringway plan}. */
@Command(
        description = "Show what a change of servers would move, and the balance before and after.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {"", "Example: ringway plan --servers examples/cache.csv --add cache-5 --max-moved 0.25"})
public final class PlanCommand implements Runnable {
    private final Console console;

    @Mixin
    PlacementOptions placement = new PlacementOptions();

    @Mixin
    ChangeOptions change = new ChangeOptions();

    @Option(
            names = "--max-moved",
            paramLabel = "SHARE",
            description = "Exit with 1, and write no map, if more than this fraction moves.")
    double maxMoved = 1;

    @Option(names = "--out", paramLabel = "MAP", description = "Write the map after the change, which --servers reads.")
    @Nullable
    Path out;

    @Option(
            names = {"--data-size", "--size"},
            paramLabel = "BYTES",
            converter = ByteSize.class,
            description = "The size of one copy of the data, such as 500GB, to give bytes for each node.")
    @Nullable
    Double dataBytes;

    @Option(
            names = "--rate",
            paramLabel = "BYTES/s",
            converter = ByteSize.class,
            description = "How fast each node can send and receive, such as 100MB/s, to give times.")
    @Nullable
    Double rate;

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    CommandSpec command;

    @Mixin
    MeasureOptions measuring = new MeasureOptions();

    public PlanCommand(Console console) {
        this.console = console;
    }

    @Override
    public void run() {
        if (!(maxMoved >= 0 && maxMoved <= 1)) {
            throw CommandFailure.badInput("--max-moved is a fraction from 0 to 1, such as 0.25");
        }
        if (rate != null && dataBytes == null) {
            throw CommandFailure.badInput("--rate needs --data-size");
        }
        Placed before = placement.load(console);
        Placement after = change.apply(console, placement, before).placement();
        // A map in --servers may follow on in place. A live one in --map changes only through `ringway cluster`.
        Optional<OutputFile> mapFile = before.servers().map().isPresent()
                ? OutputFile.of(command, "--out", "--servers")
                : OutputFile.of(command, "--out");
        Movement movement = measuring.measure(
                console,
                keys -> Movement.ofKeys(before.placement(), after, before.replicas(), keys),
                sample -> Movement.between(before.placement(), after, before.replicas(), sample));
        boolean tooMuch = movement.moved() > maxMoved + 1e-12;
        if (!tooMuch) {
            mapFile.ifPresent(file -> file.write(MapFile.toBytes(nextMap(before, after))));
        }
        List<String> warnings = new ArrayList<>(change.warnings(before));
        if (out == null && after.dependsOnHistory()) {
            warnings.add("The result depends on this change, so the new list of servers alone would place keys"
                    + " otherwise. Keep the map that --out writes.");
        }
        Optional<Transfer> transfer = Optional.ofNullable(dataBytes)
                .map(bytes ->
                        Transfer.of(movement, bytes, rate == null ? OptionalDouble.empty() : OptionalDouble.of(rate)));
        measuring.print(console, new PlanReport(movement, warnings, transfer));
        if (tooMuch) {
            throw CommandFailure.failed(
                    Words.percent(movement.moved()) + " would move, and --max-moved allows " + Words.percent(maxMoved));
        }
    }

    private static ClusterMap nextMap(Placed before, Placement after) {
        return before.servers()
                .map()
                .map(map -> map.next(after))
                .orElseGet(() -> ClusterMap.first(UUID.randomUUID().toString(), after));
    }
}
