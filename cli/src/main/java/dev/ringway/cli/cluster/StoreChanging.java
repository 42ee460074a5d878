package dev.ringway.cli.cluster;

import dev.ringway.cli.handover.Following;
import dev.ringway.cli.handover.StoreChangeReport;
import dev.ringway.cluster.Change;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.ClusterState;
import dev.ringway.cluster.Roster;
import dev.ringway.cluster.Roster.Member;
import dev.ringway.cluster.StoreChange;
import dev.ringway.cluster.Throttle;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.StoreCluster;
import dev.ringway.membership.StoreProposal;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.report.ChangeReport.Outcome;
import dev.ringway.report.page.Words;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One command's change of a store: planned on one state, committed and followed. */
record StoreChanging(
        Subcommand command, Cluster cluster, ClusterState state, Guards guards, Waiting waiting, StoreFlags flags) {

    /** Makes the change that {@code asked} gives for a placement, or follows it if it is the one under way. */
    void change(Function<Placement, Change> asked, List<String> remarks) {
        ClusterMap map = state.map();
        Optional<StoreChange> repeated = map.storeChange().filter(open -> isRepeat(open, asked));
        if (repeated.isPresent()) {
            resume(repeated.get());
            return;
        }
        guards.requireEpoch(map.epoch());
        StoreProposal proposal = StoreProposal.of(state, asked.apply(map.placement()), flags.allowFewer);
        if (proposal.goal().renewed().isEmpty()
                && map.placement().equals(proposal.goal().placement())) {
            command.print(StoreChangeReport.of(proposal.goal().what(), state, map, remarks, Outcome.UNCHANGED));
        } else {
            make(proposal, remarks);
        }
    }

    private boolean isRepeat(StoreChange open, Function<Placement, Change> asked) {
        ClusterMap map = state.map();
        Placement origin = map.previous().orElse(map.placement());
        try {
            Change change = asked.apply(origin);
            return change.describe().equals(open.what())
                    && change.applyTo(origin).topology().equals(map.placement().topology())
                    && !hasLostItsNewDisk(change);
        } catch (PlacementException e) {
            return false; // It does not fit the origin, so it is another change.
        }
    }

    private boolean hasLostItsNewDisk(Change change) {
        return change instanceof Change.Replace replace
                && replace.name().equals(replace.node().name())
                && state.map()
                        .roster()
                        .flatMap(roster -> roster.memberFor(replace.name()))
                        .filter(member ->
                                !member.isVacant() && !state.attendance().isRunning(member))
                        .isPresent();
    }

    private void resume(StoreChange open) {
        command.parent.refuseKeptMap();
        if (guards.expected == null || guards.expected != open.begun() - 1) {
            guards.requireEpoch(state.map().epoch());
        }
        if (guards.dryRun) {
            command.print(StoreChangeReport.of(open.what(), state, state.map(), List.of(), Outcome.DRY_RUN));
        } else {
            Throttle throttle = flags.throttle == null ? open.throttle() : flags.throttle;
            ClusterMap map =
                    throttle.equals(open.throttle()) ? state.map() : new StoreCluster(cluster).throttle(open, throttle);
            follow(open.what(), map, List.of());
        }
    }

    void make(StoreProposal proposal, List<String> remarks) {
        command.parent.refuseKeptMap();
        StoreCluster store = new StoreCluster(cluster);
        String what = proposal.goal().what();
        Throttle throttle = Optional.ofNullable(flags.throttle)
                .or(() -> state.map().storeChange().map(StoreChange::throttle))
                .orElse(Throttle.AUTO);
        if (guards.dryRun) {
            command.print(
                    StoreChangeReport.of(what, state, store.preview(proposal, throttle), remarks, Outcome.DRY_RUN));
        } else {
            follow(what, store.commit(proposal, throttle), remarks);
        }
    }

    // A person reads the plan while the nodes work. A program gets one document, at the end.
    private void follow(String what, ClusterMap begun, List<String> remarks) {
        boolean ended = begun.storeChange().isEmpty();
        StoreChangeReport report =
                StoreChangeReport.of(what, state, begun, remarks, ended ? Outcome.DONE : Outcome.UNDER_WAY);
        List<String> toRestart = toRestart(begun);
        boolean atOnce = ended || waiting.noWait || !toRestart.isEmpty();
        if (atOnce || !command.wantsJson()) {
            command.printCommitted(report, begun.epoch());
        }
        if (!toRestart.isEmpty()) {
            command.console()
                    .say(
                            "Now start " + Words.list(toRestart)
                                    + " with a new, empty data folder. Keep whatever the old one holds until the change has finished, which 'ringway cluster resume' follows.");
        }
        if (!atOnce) {
            ClusterMap last = new Following(command.console(), cluster, waiting.timeout).await(begun);
            command.printDone(report.done(last), last.epoch());
        }
    }

    /** Returns the nodes that come back under their own names. Whoever runs the command starts those after it. */
    private static List<String> toRestart(ClusterMap begun) {
        Roster roster = begun.roster().orElseThrow();
        return roster.members().stream()
                .filter(roster::isLeaving)
                .map(Member::name)
                .filter(name -> roster.vacancyFor(name).isPresent())
                .distinct()
                .toList();
    }
}
