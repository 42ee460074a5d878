package dev.ringway.cli.cluster;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.store.LoginOptions;
import dev.ringway.cluster.Attendance;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.ClusterState;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.StoreCluster;
import dev.ringway.membership.home.HomeException;
import dev.ringway.report.StatusReport;
import dev.ringway.store.client.Login;
import dev.ringway.store.client.ServerException;
import dev.ringway.store.status.Diagnosis;
import dev.ringway.store.status.StoreStatus;
import dev.ringway.store.status.Survey;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description = {
            "Show the map, any change under way, and the epoch that each process holds.",
            "For a store, ask every node, and exit with 1 unless all is well."
        })
final class StatusCommand extends Subcommand {
    // So that a monitor is not woken by what mends itself at once.
    private static final Duration GRACE = Duration.ofSeconds(5);
    private static final long POLL_MILLIS = 250;

    @Option(
            names = "--wait",
            paramLabel = "TIME",
            converter = Durations.class,
            description = "Wait up to this long, such as 10m, until all is well with a store.")
    Duration patience = Duration.ZERO;

    @Mixin
    LoginOptions login = new LoginOptions();

    @Override
    void run(Cluster cluster) {
        if (patience.isZero()) {
            ClusterState state = cluster.state();
            if (state.map().roster().isEmpty()) {
                // It may be a store's first map, put back from an old copy.
                if (state.processes().stream()
                        .anyMatch(process -> process.details().containsKey(Attendance.MEMBER))) {
                    new StoreCluster(cluster).requireNoneAhead(state);
                }
                print(new StatusReport(state));
                return;
            }
        }
        try {
            Diagnosis diagnosis = diagnose(cluster, login.login());
            print(new StoreStatus(diagnosis));
            if (diagnosis.verdict() != Diagnosis.Verdict.OK) {
                throw CommandFailure.checkFailed();
            }
        } catch (ServerException e) {
            throw LoginOptions.failureOf(e);
        }
    }

    private Diagnosis diagnose(Cluster cluster, Login admitted) {
        long began = System.nanoTime();
        while (true) {
            try {
                ClusterMap map = cluster.map();
                if (map.roster().isPresent()) {
                    Diagnosis diagnosis = Survey.of(map, admitted, () -> homeEpoch(cluster));
                    boolean passing = diagnosis.problems().stream().allMatch(Diagnosis.Problem::passing);
                    if (diagnosis.verdict() == Diagnosis.Verdict.OK
                            || !pause(began, passing && patience.isZero() ? GRACE : patience)) {
                        return diagnosis;
                    }
                } else if (!pause(began, patience)) {
                    throw CommandFailure.failed("no node of a store has run with this map");
                }
            } catch (HomeException e) {
                // A machine that restarts takes its server of the home along.
                if (!pause(began, patience)) {
                    throw e;
                }
            }
        }
    }

    /** A node's own copy of the map may well be older than the others', and says nothing of the home. */
    private long homeEpoch(Cluster cluster) {
        return parent.isKeptMap() ? Long.MAX_VALUE : cluster.map().epoch();
    }

    /** Waits a moment, unless the time is up. */
    private static boolean pause(long began, Duration limit) {
        if (System.nanoTime() - began >= limit.toNanos()) {
            return false;
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
        return true;
    }
}
