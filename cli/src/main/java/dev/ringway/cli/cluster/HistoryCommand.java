package dev.ringway.cli.cluster;

import dev.ringway.membership.Cluster;
import dev.ringway.report.HistoryReport;
import picocli.CommandLine.Command;

@Command(name = "history", description = "Show the latest changes: when, by whom, what, and how much moved.")
final class HistoryCommand extends Subcommand {
    @Override
    void run(Cluster cluster) {
        print(new HistoryReport(cluster.map()));
    }
}
