package dev.ringway.cli.cluster;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Console;
import dev.ringway.cli.common.Homes;
import dev.ringway.store.folder.DataFolder;
import java.nio.file.Path;
import java.util.Objects;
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
            AccessCommand.class,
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

    /** Returns where the map is, once a subcommand has opened it. */
    String where() {
        return Objects.requireNonNull(where);
    }

    boolean isKeptMap() {
        return !where().contains("://") && DataFolder.isKeptMap(Path.of(where()));
    }

    /** A node reads its copy of the map only when it starts, and then takes it over the real one if it is newer. */
    void refuseKeptMap() {
        if (isKeptMap()) {
            throw CommandFailure.badInput(where()
                    + " is a node's own copy of the map, which is only for reading; change the map in its home");
        }
    }
}
