package dev.ringway.cli.cluster;

import dev.ringway.membership.Cluster;
import dev.ringway.report.HistoryReport;
import dev.ringway.report.StatusReport;
import picocli.CommandLine.Command;

/** The commands that change nothing. */
final class Reading {
    private Reading() {}

    @Command(
            name = "status",
            description = "Show the map, any change under way, and the epoch that each process holds.")
    static final class Status extends Subcommand {
        @Override
        void run(Cluster cluster) {
            print(new StatusReport(cluster.state()));
        }
    }

    @Command(name = "history", description = "Show the latest changes: when, by whom, what, and how much moved.")
    static final class History extends Subcommand {
        @Override
        void run(Cluster cluster) {
            print(new HistoryReport(cluster.map()));
        }
    }
}
