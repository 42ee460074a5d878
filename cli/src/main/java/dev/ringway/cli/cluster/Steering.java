package dev.ringway.cli.cluster;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.membership.ChangeRefusedException;
import dev.ringway.membership.Cluster;
import dev.ringway.report.StatusReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The commands that act on a change under way. */
final class Steering {
    private Steering() {}

    @Command(name = "resume", description = "See the change under way through, if there is one.")
    static final class Resume extends Subcommand {
        @Mixin
        Waiting waiting = new Waiting();

        @Override
        void run(Cluster cluster) {
            waiting.finish(console(), cluster, cluster.advance().map());
            print(new StatusReport(cluster.state()));
        }
    }

    @Command(name = "abort", description = "Take the change under way back, step by step.")
    static final class Abort extends Subcommand {
        @Mixin
        Guards guards = new Guards();

        @Mixin
        Waiting waiting = new Waiting();

        @Override
        void run(Cluster cluster) {
            ClusterMap turned = turn(cluster);
            if (!guards.dryRun) {
                waiting.finish(console(), cluster, turned);
            }
            print(new StatusReport(cluster.state()));
        }

        private ClusterMap turn(Cluster cluster) {
            ClusterMap first = cluster.map();
            for (ClusterMap map = first; ; map = cluster.map()) {
                guards.requireEpoch(map.epoch());
                if (map.handover().isPresent() && map.handover().get().aborted()) {
                    return map;
                }
                // The change may have finished meanwhile, and the next one is not the one that was meant.
                if (map.handover().isEmpty() || !map.latestEvent().equals(first.latestEvent())) {
                    throw CommandFailure.failed("there is no change to abort; undo a finished one with another change");
                }
                try {
                    return guards.dryRun ? map : cluster.abort(map);
                } catch (ChangeRefusedException e) {
                    if (e.reason() != ChangeRefusedException.Reason.OUTDATED) {
                        throw e;
                    }
                }
            }
        }
    }
}
