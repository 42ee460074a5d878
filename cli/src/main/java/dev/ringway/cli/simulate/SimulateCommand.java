package dev.ringway.cli.simulate;

import dev.ringway.cli.common.Console;
import picocli.CommandLine.Command;

/** {@code ringway simulate}. */
@Command(
        description = "Try out points, a failure, or several failures at once.",
        synopsisSubcommandLabel = "SCENARIO",
        subcommands = {BalanceCommand.class, FailureCommand.class, AvailabilityCommand.class})
public final class SimulateCommand {
    final Console console;

    public SimulateCommand(Console console) {
        this.console = console;
    }
}
