package dev.ringway.cli.simulate;

import dev.ringway.cli.common.PlacementOptions;
import dev.ringway.cli.common.Progress;
import dev.ringway.report.Report;
import dev.ringway.scenario.Setting;
import java.util.function.DoubleConsumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

/** What the commands of {@code ringway simulate} share: a setting, a show of progress and a report. */
@SuppressWarnings("NullAway.Init") // picocli sets the parent.
abstract class ScenarioCommand implements Runnable {
    @ParentCommand
    SimulateCommand parent;

    @Mixin
    PlacementOptions placement = new PlacementOptions();

    @Mixin
    ScenarioOptions options = new ScenarioOptions();

    /** Runs the scenario, and tells {@code progress} what fraction is done. */
    abstract Report run(DoubleConsumer progress);

    @Override
    public final void run() {
        options.print(parent.console, Progress.during(parent.console, "Simulating", this::run));
    }

    /** Reads the setting, with up to {@code usualReplicas} where neither a flag nor the placement gives a number. */
    final Setting load(int usualReplicas) {
        return options.load(parent.console, placement.load(parent.console), usualReplicas);
    }
}
