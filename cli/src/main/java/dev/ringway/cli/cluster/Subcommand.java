package dev.ringway.cli.cluster;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Console;
import dev.ringway.cli.common.Homes;
import dev.ringway.cli.common.ReportOptions;
import dev.ringway.formats.InputException;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.home.Home;
import dev.ringway.report.Report;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

/** What the commands of {@code ringway cluster} share: an open home, and a report. */
@Command(sortOptions = false, abbreviateSynopsis = true)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class Subcommand implements Runnable {
    @ParentCommand
    ClusterCommand parent;

    @Mixin
    ReportOptions report = new ReportOptions();

    @Mixin
    Homes homes = new Homes();

    abstract void run(Cluster cluster);

    @Override
    public final void run() {
        if (parent.where == null) {
            parent.where = System.getenv().getOrDefault("RINGWAY_MAP", "");
        }
        String where = parent.where;
        if (where.isEmpty()) {
            throw CommandFailure.badInput("say where the map is with --map: a path, zk://… or etcd://…");
        }
        report.pageFile();
        Homes.reporting(() -> {
            try (Home home = homes.open(where)) {
                run(new Cluster(home));
                return where;
            }
        });
    }

    final Console console() {
        return parent.console;
    }

    final void print(Report result) {
        report.print(console(), result);
    }

    final boolean wantsJson() {
        return report.wantsJson();
    }

    /** Prints the report of a change that stands even if it cannot be printed. */
    final void printCommitted(Report result, long epoch) {
        try {
            print(result);
        } catch (InputException | CommandFailure e) {
            console().say("The change was committed in epoch " + epoch + ", but its report was not written.");
            throw e;
        }
    }

    /** Ends a change that was waited for. A person has read its plan already. */
    final void printDone(Report result, long epoch) {
        if (wantsJson()) {
            print(result);
        } else {
            console().print("\nThe map is now at epoch " + epoch + ".\n");
        }
    }
}
