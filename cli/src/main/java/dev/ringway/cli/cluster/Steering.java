package dev.ringway.cli.cluster;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.handover.StoreChangeReport;
import dev.ringway.cli.handover.StoreProgressReport;
import dev.ringway.cli.handover.Throttles;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.ClusterState;
import dev.ringway.cluster.StoreChange;
import dev.ringway.cluster.Throttle;
import dev.ringway.membership.ChangeRefusedException;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.StoreCluster;
import dev.ringway.report.ChangeReport.Outcome;
import dev.ringway.report.Report;
import dev.ringway.report.StatusReport;
import dev.ringway.store.status.StoreStatus;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The commands that act on a change under way. */
final class Steering {
    private Steering() {}

    private static Report standing(Cluster cluster) {
        ClusterState state = cluster.state();
        return state.map().roster().isPresent() ? new StoreProgressReport(state) : new StatusReport(state);
    }

    @Command(name = "resume", description = "See the change under way through, if there is one.")
    static final class Resume extends Subcommand {
        @Mixin
        Waiting waiting = new Waiting();

        @Override
        void run(Cluster cluster) {
            waiting.finish(console(), cluster, cluster.advance().map());
            print(standing(cluster));
        }
    }

    @Command(name = "throttle", description = "Set how fast a store's change under way may copy.")
    static final class SetThrottle extends Subcommand {
        @Parameters(paramLabel = "RATE", converter = Throttles.class, description = Throttles.RATE)
        Throttle throttle = Throttle.AUTO;

        @Override
        void run(Cluster cluster) {
            parent.refuseKeptMap();
            StoreChange open = cluster.map()
                    .storeChange()
                    .orElseThrow(() -> CommandFailure.failed(
                            "no change of a store is under way; give --throttle to the command that begins one"));
            new StoreCluster(cluster).throttle(open, throttle);
            console().say("The throttle of " + open.what() + " is now " + StoreStatus.describe(throttle) + ".");
            print(standing(cluster));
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
            parent.refuseKeptMap();
            ClusterMap turned = turn(cluster);
            if (!guards.dryRun) {
                waiting.finish(console(), cluster, turned);
            }
            print(standing(cluster));
        }

        private ClusterMap turnStore(StoreCluster store, ClusterState state, StoreChange open) {
            guards.requireEpoch(state.map().epoch());
            if (open.aborted()) {
                return state.map();
            }
            ClusterMap turned = guards.dryRun ? store.previewAbort(state, open) : store.abort(open);
            console()
                    .say(StoreChangeReport.of("abort " + open.what(), state, turned, List.of(), Outcome.UNDER_WAY)
                            .summary());
            return turned;
        }

        private ClusterMap turn(Cluster cluster) {
            ClusterState state = cluster.state();
            ClusterMap first = state.map();
            if (first.storeChange().isPresent()) {
                return turnStore(
                        new StoreCluster(cluster), state, first.storeChange().get());
            }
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
