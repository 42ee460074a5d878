package dev.ringway.cli.simulate;

import dev.ringway.report.AvailabilityReport;
import dev.ringway.report.Report;
import dev.ringway.scenario.AvailabilityScenario;
import dev.ringway.scenario.Setting;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ringway simulate availability}. */
@Command(
        name = "availability",
        description = "Show the chance that nodes failing at once cost a key its quorum or every copy.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            "",
            "Without --replicas it assumes 3 copies, if the placement can give them.",
            "Example: ringway simulate availability --servers examples/racks.csv"
        })
final class AvailabilityCommand extends ScenarioCommand {
    private static final int USUAL_REPLICAS = 3;
    private static final int CURVE_BEYOND_REPLICAS = 5;

    @Option(
            names = {"-k", "--failures"},
            paramLabel = "K",
            description = "Nodes down at once (default: the replicas).")
    @Nullable
    Integer failures;

    @Override
    Report run(DoubleConsumer progress) {
        Setting setting = load(USUAL_REPLICAS);
        int focus = failures == null ? setting.replicas() : failures;
        int curve = Math.min(setting.topology().activeCount(), setting.replicas() + CURVE_BEYOND_REPLICAS);
        AvailabilityScenario scenario = new AvailabilityScenario(setting, focus < 1 ? focus : Math.max(focus, curve));
        return new AvailabilityReport(scenario.run(progress), focus);
    }
}
