package dev.ringway.cli.cluster;

import dev.ringway.cli.common.Console;
import dev.ringway.cli.common.Homes;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** {@code ringway cluster}. */
@Command(
        description = "Keep and change the one map that all processes of a cluster follow.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            InitCommand.class,
            StatusCommand.class,
            HistoryCommand.class,
            Edits.Add.class,
            Edits.Remove.class,
            Edits.Replace.class,
            Edits.Weight.class,
            Edits.Apply.class,
            Steering.Resume.class,
            Steering.SetThrottle.class,
            Steering.Abort.class,
            AcceptLoss.class
        },
        footer = {
            "",
            "Example: ringway cluster init --servers examples/cache.csv --map map.json",
            "         ringway cluster add cache-5 --map map.json"
        })
public final class ClusterCommand {
    final Console console;

    @Option(
            names = "--map",
            paramLabel = "WHERE",
            scope = ScopeType.INHERIT,
            description = Homes.WHERE + " Or set RINGWAY_MAP.")
    @Nullable
    String where;

    public ClusterCommand(Console console) {
        this.console = console;
    }
}
