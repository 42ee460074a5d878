package dev.ringway.cli.handover;

import dev.ringway.cli.common.Console;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.ClusterState;
import dev.ringway.cluster.StoreProgress;
import dev.ringway.cluster.Throttle;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.StoreCluster;
import dev.ringway.report.page.Words;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Shows a store's change until it ends. It only watches: the nodes go on without it. */
public final class Following {
    /** How long a change may stand still before a command gives up on it, unless told otherwise. */
    public static final Duration USUAL_PATIENCE = Duration.ofMinutes(10);

    private static final long POLL_MILLIS = 100;
    private static final double SECONDS_BETWEEN_LINES = 2;
    private static final double SECONDS_BETWEEN_REPEATS = 30;
    private static final int READINGS_IN_RATE = 8;
    // Fewer slots than this say little about the rest, and the bytes say more.
    private static final int SLOTS_TO_JUDGE_BY = 64;

    private final Console console;
    private final Cluster cluster;
    private final Duration patience;
    private final long started = System.nanoTime();
    private final Deque<Reading> readings = new ArrayDeque<>();
    private double movedAt;
    private double saidAt;
    private String said = "";

    private record Reading(double at, StoreProgress progress) {}

    /** {@code patience} is how long the change may stand still without having been paused. */
    public Following(Console console, Cluster cluster, Duration patience) {
        this.console = console;
        this.cluster = cluster;
        this.patience = patience;
    }

    /** Returns the map once no change is under way. The command fails if the one in {@code begun} was aborted. */
    public ClusterMap await(ClusterMap begun) {
        if (begun.storeChange().isEmpty()) {
            return begun;
        }
        ClusterMap last = Endings.await(begun, this::watch);
        console.say("Copied " + Words.bytes((double) last.roster().orElseThrow().copiedBytes()) + " in all, and waited "
                + Words.duration(seconds()) + ".");
        return last;
    }

    private ClusterMap watch() throws InterruptedException {
        while (true) {
            boolean due = readings.isEmpty() || seconds() - readings.getLast().at >= SECONDS_BETWEEN_LINES;
            ClusterState state = due ? cluster.state() : new ClusterState(cluster.map(), List.of());
            if (state.map().storeChange().isEmpty()) {
                return state.map();
            }
            if (due) {
                new StoreCluster(cluster).requireNoneAhead(state);
                show(new Reading(seconds(), neverBack(StoreProgress.of(state).orElseThrow())));
            }
            Thread.sleep(POLL_MILLIS);
        }
    }

    /** The map and the registrations are written at different moments, so the sum of their bytes can dip. */
    private StoreProgress neverBack(StoreProgress now) {
        StoreProgress before = readings.isEmpty() ? now : readings.getLast().progress;
        long copied = now.change().equals(before.change())
                ? Math.max(before.copiedBytes(), now.copiedBytes())
                : now.copiedBytes();
        return new StoreProgress(
                now.change(),
                now.slotsLeft(),
                copied,
                Math.max(copied, now.expectedBytes()),
                now.awaited(),
                now.withoutQuorum());
    }

    private void show(Reading now) {
        StoreProgress progress = now.progress;
        StoreProgress before = readings.isEmpty() ? progress : readings.getLast().progress;
        if (progress.slotsLeft() != before.slotsLeft()
                || progress.copiedBytes() != before.copiedBytes()
                || progress.change().throttle().equals(Throttle.PAUSE)) {
            movedAt = now.at;
        }
        // A rate from another change or another throttle would mislead.
        if (!progress.change().equals(before.change())) {
            readings.clear();
        }
        readings.add(now);
        if (readings.size() > READINGS_IN_RATE) {
            readings.remove();
        }
        String obstacles = StoreProgressReport.obstacles(progress);
        // While something is in the way, the slots that can move say nothing of when it will end.
        String line = StoreProgressReport.amounts(progress)
                + (obstacles.isEmpty() ? pace(readings.getFirst(), now) : obstacles);
        if (now.at - movedAt > (double) patience.toMillis() / 1000) {
            throw Endings.unfinished("nothing has moved for " + Words.duration(now.at - movedAt) + ". " + line);
        }
        if (!line.equals(said) || now.at - saidAt >= SECONDS_BETWEEN_REPEATS) {
            console.say(line);
            said = line;
            saidAt = now.at;
        }
    }

    private static String pace(Reading from, Reading to) {
        double seconds = to.at - from.at;
        long bytes = Math.max(0, to.progress.copiedBytes() - from.progress.copiedBytes());
        int slots = from.progress.slotsLeft() - to.progress.slotsLeft();
        if (bytes == 0 && slots <= 0) {
            return "";
        }
        double rounds = slots >= SLOTS_TO_JUDGE_BY || bytes == 0
                ? (double) to.progress.slotsLeft() / slots
                : (double) (to.progress.expectedBytes() - to.progress.copiedBytes()) / (double) bytes;
        return " " + Words.bytes((double) bytes / seconds) + "/s, " + Words.duration(rounds * seconds) + " left.";
    }

    private double seconds() {
        return (double) (System.nanoTime() - started) / 1e9;
    }
}
