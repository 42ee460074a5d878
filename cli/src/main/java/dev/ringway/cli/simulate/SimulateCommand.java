package dev.ringway.cli.simulate;

import dev.ringway.cli.common.Console;
import dev.ringway.placement.Node;
import dev.ringway.placement.PlacementException;
import dev.ringway.report.AvailabilityReport;
import dev.ringway.report.BalanceReport;
import dev.ringway.report.FailureReport;
import dev.ringway.scenario.AvailabilityScenario;
import dev.ringway.scenario.BalanceScenario;
import dev.ringway.scenario.FailureScenario;
import dev.ringway.scenario.Setting;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** {@code ringway simulate}. */
@Command(
        description = "Try out points, a failure, or several failures at once.",
        synopsisSubcommandLabel = "SCENARIO",
        subcommands = {SimulateCommand.Balance.class, SimulateCommand.Failure.class, SimulateCommand.Availability.class
        })
public final class SimulateCommand {
    private final Console console;

    public SimulateCommand(Console console) {
        this.console = console;
    }

    @SuppressWarnings("NullAway.Init") // picocli sets the parent.
    abstract static class Scenario implements Runnable {
        @ParentCommand
        SimulateCommand parent;

        @Mixin
        ScenarioOptions options = new ScenarioOptions();
    }

    @Command(
            name = "balance",
            description = "Show the deviation against the number of points, beside memory and lookup time.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footer = {"", "Example: ringway simulate balance --servers examples/cache.csv --target 0.02"})
    static final class Balance extends Scenario {
        @Option(
                names = "--target",
                paramLabel = "SHARE",
                description = "The deviation to advise for (default: ${DEFAULT-VALUE}).")
        double target = 0.05;

        @Override
        public void run() {
            BalanceScenario scenario = new BalanceScenario(options.load(parent.console, 1), new LookupTimer());
            options.report.print(parent.console, new BalanceReport(scenario.run(target)));
        }
    }

    @Command(
            name = "failure",
            description = "Kill a node or a rack, and show who takes its load and whether that cascades.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footer = {
                "",
                "Example: ringway simulate failure --servers examples/racks.csv --fail-rack east --utilisation 0.6"
            })
    static final class Failure extends Scenario {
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
        public void run() {
            FailureScenario.Conditions conditions = new FailureScenario.Conditions(utilisation, epsilon, hitRate);
            Setting setting = options.load(parent.console, 1);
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
            options.report.print(
                    parent.console, new FailureReport(new FailureScenario(setting, conditions).run(dying)));
        }
    }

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
    static final class Availability extends Scenario {
        private static final int USUAL_REPLICAS = 3;
        private static final int CURVE_BEYOND_REPLICAS = 5;

        @Option(
                names = {"-k", "--failures"},
                paramLabel = "K",
                description = "Nodes down at once (default: the replicas).")
        @Nullable
        Integer failures;

        @Override
        public void run() {
            Setting setting = options.load(parent.console, USUAL_REPLICAS);
            int focus = failures == null ? setting.replicas() : failures;
            int curve = Math.min(setting.topology().activeCount(), setting.replicas() + CURVE_BEYOND_REPLICAS);
            AvailabilityScenario scenario =
                    new AvailabilityScenario(setting, focus < 1 ? focus : Math.max(focus, curve));
            options.report.print(parent.console, new AvailabilityReport(scenario.run(), focus));
        }
    }
}
