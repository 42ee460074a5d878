package dev.ringway.cli.simulate;

import dev.ringway.placement.Node;
import dev.ringway.placement.PlacementException;
import dev.ringway.report.FailureReport;
import dev.ringway.report.Report;
import dev.ringway.scenario.FailureScenario;
import dev.ringway.scenario.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ringway simulate failure}. */
@Command(
        name = "failure",
        description = "Kill a node or a rack, and show who takes its load and whether that cascades.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            "",
            "Example: ringway simulate failure --servers examples/racks.csv --fail-rack east --utilisation 0.6"
        })
final class FailureCommand extends ScenarioCommand {
    @Option(
            names = {"--fail", "--node"},
            paramLabel = "NAME",
            description = "A node that dies (default: the busiest).")
    List<String> nodes = new ArrayList<>();

    @Option(
            names = {"--fail-rack", "--rack"},
            paramLabel = "RACK",
            description = "A rack that dies.")
    List<String> racks = new ArrayList<>();

    @Option(
            names = {"--utilisation", "--utilization"},
            paramLabel = "SHARE",
            description = "All requests over all capacity (default: ${DEFAULT-VALUE}).")
    double utilisation = 0.7;

    @Option(
            names = "--epsilon",
            paramLabel = "E",
            description = "The slack of bounded loads (default: ${DEFAULT-VALUE}).")
    double epsilon = 0.05;

    @Option(
            names = "--hit-rate",
            paramLabel = "SHARE",
            description = "A warm cache's hits (default: ${DEFAULT-VALUE}).")
    double hitRate = 0.95;

    @Override
    Report run(DoubleConsumer progress) {
        FailureScenario.Conditions conditions = new FailureScenario.Conditions(utilisation, epsilon, hitRate);
        Setting setting = load(1);
        List<String> dying = new ArrayList<>(nodes);
        for (String rack : racks) {
            List<String> members = setting.topology().nodes().stream()
                    .filter(node -> node.rack().equals(rack))
                    .map(Node::name)
                    .toList();
            if (members.isEmpty()) {
                throw new PlacementException("no node is in rack " + rack);
            }
            dying.addAll(members);
        }
        return new FailureReport(new FailureScenario(setting, conditions).run(dying, progress));
    }
}
