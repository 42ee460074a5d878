package dev.ringway.cli.planning;

import dev.ringway.cli.common.Console;
import dev.ringway.cli.common.KeysOption;
import dev.ringway.cli.common.Placed;
import dev.ringway.cli.common.PlacementOptions;
import dev.ringway.cli.common.ReportOptions;
import dev.ringway.cli.common.SampleOptions;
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
    KeysOption keys = new KeysOption();

    @Mixin
    SampleOptions sampling = new SampleOptions();

    @Mixin
    ReportOptions report = new ReportOptions();

    public InspectCommand(Console console) {
        this.console = console;
    }

    @Override
    public void run() {
        Placed placed = placement.load(console);
        Ownership ownership = keys.isGiven()
                ? keys.measure(console, source -> {
                    Ownership.Tally tally = new Ownership.Tally(placed.placement(), placed.replicas());
                    source.accept(tally);
                    return tally.result();
                })
                : Ownership.of(placed.placement(), placed.replicas(), sampling.sample());
        report.print(console, new InspectReport(ownership));
    }
}
