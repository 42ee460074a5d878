package dev.ringway.cli.planning;

import dev.ringway.cli.common.Console;
import dev.ringway.cli.common.MeasureOptions;
import dev.ringway.cli.common.Placed;
import dev.ringway.cli.common.PlacementOptions;
import dev.ringway.ownership.Ownership;
import dev.ringway.report.InspectReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ringway inspect}. */
@Command(
        description = "Show each node's share, the balance and the risk.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {"", "Example: ringway inspect --servers examples/racks.csv --replicas 3"})
public final class InspectCommand implements Runnable {
    private final Console console;

    @Mixin
    PlacementOptions placement = new PlacementOptions();

    @Mixin
    MeasureOptions measuring = new MeasureOptions();

    public InspectCommand(Console console) {
        this.console = console;
    }

    @Override
    public void run() {
        Placed placed = placement.load(console);
        Ownership ownership = measuring.measure(
                console,
                keys -> Ownership.ofKeys(placed.placement(), placed.replicas(), keys),
                sample -> Ownership.of(placed.placement(), placed.replicas(), sample));
        measuring.print(console, new InspectReport(ownership));
    }
}
