package dev.ringway.cli.cluster;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Console;
import dev.ringway.cli.common.Homes;
import dev.ringway.cli.common.OutputFile;
import dev.ringway.cli.common.ReportOptions;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.home.Home;
import dev.ringway.report.Report;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** What the commands of {@code ringway cluster} share: an open home, and a report. */
@Command(sortOptions = false, abbreviateSynopsis = true)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class Subcommand implements Runnable {
    @ParentCommand
    ClusterCommand parent;

    @Spec
    CommandSpec spec;

    @Mixin
    ReportOptions report = new ReportOptions();

    @Mixin
    Homes homes = new Homes();

    abstract void run(Cluster cluster);

    @Override
    public final void run() {
        String where = parent.where != null ? parent.where : System.getenv().getOrDefault("RINGWAY_MAP", "");
        if (where.isEmpty()) {
            throw CommandFailure.badInput("say where the map is with --map: a path, zk://… or etcd://…");
        }
        Homes.reporting(() -> {
            try (Home home = homes.open(where)) {
                requirePageApart(where);
                run(new Cluster(home));
                return where;
            }
        });
    }

    private void requirePageApart(String where) {
        Path page = spec.findOption("--html").getValue();
        if (page != null
                && !where.contains("://")
                && (OutputFile.isSame(page, Path.of(where))
                        || page.toAbsolutePath()
                                .normalize()
                                .equals(Path.of(where).toAbsolutePath().normalize()))) {
            throw CommandFailure.badInput("--html would overwrite " + page + ", which --map names");
        }
    }

    final Console console() {
        return parent.console;
    }

    final void print(Report result) {
        report.print(console(), result);
    }
}
