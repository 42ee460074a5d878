package dev.ringway.cli.cluster;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cluster.Change;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.ClusterState;
import dev.ringway.cluster.Event;
import dev.ringway.cluster.Registration;
import dev.ringway.membership.ChangeRefusedException;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.Proposal;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Topology;
import dev.ringway.report.ChangeReport;
import dev.ringway.report.ChangeReport.Outcome;
import dev.ringway.report.PlanReport;
import dev.ringway.report.page.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Plans a change, commits it and sees it through. Run again while that change is under way, it resumes it. */
abstract class ChangeCommand extends Subcommand {
    @Mixin
    Guards guards = new Guards();

    @Option(
            names = "--over",
            paramLabel = "TIME",
            converter = Durations.class,
            description = "Hand the keys over in portions, spread over a time such as 10m.")
    Duration over = Duration.ZERO;

    @Mixin
    Waiting waiting = new Waiting();

    @Mixin
    StoreFlags storeFlags = new StoreFlags();

    /** Returns the change that the arguments name. */
    abstract Change change(Placement before);

    /** Returns what the user should know about that change. */
    List<String> remarks(Topology before) {
        return List.of();
    }

    /** Returns the nodes of a store that must have stopped for that change to be allowed. */
    List<String> toHaveStopped(ClusterMap map) {
        return List.of();
    }

    @Override
    final void run(Cluster cluster) {
        while (true) {
            try {
                ClusterState state = cluster.state();
                if (state.map().roster().isPresent()) {
                    attemptOnStore(cluster, state);
                } else {
                    attempt(cluster, state);
                }
                return;
            } catch (ChangeRefusedException e) {
                if (e.reason() != ChangeRefusedException.Reason.OUTDATED) {
                    throw e;
                }
                // Another change came first, so plan again. That is where --expect-epoch stops it.
            }
        }
    }

    private void attemptOnStore(Cluster cluster, ClusterState state) {
        if (!over.isZero()) {
            throw CommandFailure.badInput("a store's change is slowed with --throttle, not --over");
        }
        ClusterState settled = Leases.outlast(parent, cluster, state, toHaveStopped(state.map()));
        new StoreChanging(this, cluster, settled, guards, waiting, storeFlags)
                .change(this::change, remarks(settled.map().placement().topology()));
    }

    private void attempt(Cluster cluster, ClusterState state) {
        ClusterMap map = state.map();
        long begunOn = map.handover()
                        .flatMap(open -> map.latestEvent())
                        .map(Event::epoch)
                        .orElse(0L)
                - 1;
        boolean mayBeRepeat = begunOn > 0 && guards.expected != null && guards.expected == begunOn;
        if (!mayBeRepeat) {
            guards.requireEpoch(map.epoch());
        }
        Proposal proposal = Proposal.of(map, change(map.placement()));
        PlanReport plan = new PlanReport(proposal.movement(), warnings(state, proposal));
        boolean underWay = map.handover()
                .filter(open -> !open.aborted() && open.target().equals(proposal.target()))
                .isPresent();
        if (map.handover().isEmpty() && map.placement().equals(proposal.target())) {
            print(new ChangeReport(plan, Outcome.UNCHANGED, map.epoch()));
        } else if (guards.dryRun) {
            if (!underWay) {
                cluster.check(proposal, over);
            }
            print(new ChangeReport(plan, Outcome.DRY_RUN, map.epoch()));
        } else {
            seeThrough(cluster, plan, underWay ? map : cluster.commit(proposal, over));
        }
    }

    // A person reads the plan while the handover runs. A program gets one document, at the end.
    private void seeThrough(Cluster cluster, PlanReport plan, ClusterMap begun) {
        boolean atOnce = begun.handover().isEmpty() || waiting.noWait;
        if (atOnce || !wantsJson()) {
            Outcome outcome = begun.handover().isEmpty() ? Outcome.DONE : Outcome.UNDER_WAY;
            printCommitted(new ChangeReport(plan, outcome, begun.epoch()), begun.epoch());
        }
        if (!atOnce) {
            long epoch = waiting.finish(console(), cluster, begun).epoch();
            printDone(new ChangeReport(plan, Outcome.DONE, epoch), epoch);
        }
    }

    private List<String> warnings(ClusterState state, Proposal proposal) {
        Topology before = state.map().placement().topology();
        List<String> warnings = new ArrayList<>(remarks(before));
        List<String> participants =
                state.participants().stream().map(Registration::name).toList();
        if (participants.isEmpty() && !over.isZero()) {
            warnings.add("No registered process takes part in handovers, so --over has no effect.");
        }
        if (storeFlags.throttle != null) {
            warnings.add("No node of a store has started on this map, so --throttle has no effect.");
        }
        if (participants.stream().anyMatch(before::contains)) {
            List<String> absent = proposal.movement().flows().stream()
                    .map(flow -> flow.to().name())
                    .distinct()
                    .filter(name -> !participants.contains(name))
                    .toList();
            if (!absent.isEmpty()) {
                warnings.add(
                        "No worker is registered as " + Words.list(absent) + ". The keys that go there wait for one.");
            }
        }
        return warnings;
    }
}
