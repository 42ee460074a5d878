package dev.ringway.cli.simulate;

import dev.ringway.report.BalanceReport;
import dev.ringway.report.Report;
import dev.ringway.scenario.BalanceScenario;
import java.util.function.DoubleConsumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ringway simulate balance}. */
@Command(
        name = "balance",
        description = "Show the deviation against the number of points, beside memory and lookup time.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {"", "Example: ringway simulate balance --servers examples/cache.csv --target 0.02"})
final class BalanceCommand extends ScenarioCommand {
    @Option(
            names = "--target",
            paramLabel = "SHARE",
            description = "The deviation to advise for (default: ${DEFAULT-VALUE}).")
    double target = 0.05;

    @Override
    Report run(DoubleConsumer progress) {
        BalanceScenario scenario = new BalanceScenario(load(1), new LookupTimer());
        return new BalanceReport(scenario.run(target, progress));
    }
}
