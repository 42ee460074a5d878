package dev.ringway.cli.planning;

import dev.ringway.cli.common.Console;
import dev.ringway.cli.common.MeasureOptions;
import dev.ringway.cli.common.Placed;
import dev.ringway.cli.common.PlacementOptions;
import dev.ringway.placement.Placement;
import dev.ringway.report.CompareReport;
import dev.ringway.scenario.Comparison;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ringway compare}. */
@Command(
        description = "Show what one change would move under every algorithm.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {"", "Example: ringway compare --servers examples/cache.csv --add cache-5"})
public final class CompareCommand implements Runnable {
    private final Console console;

    @Mixin
    PlacementOptions placement = new PlacementOptions();

    @Mixin
    ChangeOptions change = new ChangeOptions();

    @Mixin
    MeasureOptions measuring = new MeasureOptions();

    public CompareCommand(Console console) {
        this.console = console;
    }

    @Override
    public void run() {
        Placed before = placement.load(console);
        Placement after = change.apply(console, placement, before).placement();
        change.warnings(before).forEach(console::warn);
        Comparison comparison = new Comparison(before.placement(), after, before.replicas());
        measuring.print(
                console, new CompareReport(measuring.measure(console, comparison::measure, comparison::measure)));
    }
}
