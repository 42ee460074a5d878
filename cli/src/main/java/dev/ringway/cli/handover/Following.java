package dev.ringway.cli.handover;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Console;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.ClusterState;
import dev.ringway.cluster.Roster.Member;
import dev.ringway.cluster.StoreChange;
import dev.ringway.cluster.StoreProgress;
import dev.ringway.cluster.Throttle;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.home.HomeException;
import dev.ringway.report.page.Words;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Shows a store's change until it ends. It only watches: the nodes go on without it. */
public final class Following {
    /** How long a change may stand still before a command gives up on it, unless told otherwise. */
    public static final Duration USUAL_PATIENCE = Duration.ofMinutes(10);

    /** What to add to any failure that leaves a change unfinished. */
    public static final String STILL_UNDER_WAY =
            " The change stays under way; see 'ringway cluster status', 'resume' and 'abort'.";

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
        ClusterMap last;
        try {
            last = watch();
        } catch (HomeException e) {
            throw CommandFailure.failed(e.getMessage() + "." + STILL_UNDER_WAY);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw CommandFailure.failed("interrupted." + STILL_UNDER_WAY);
        }
        last.history().stream()
                .filter(event -> event.epoch() > begun.epoch())
                .filter(event -> !List.of("enrol", "throttle").contains(event.kind()))
                .findFirst()
                .filter(event -> event.kind().equals("abort"))
                .ifPresent(abort -> {
                    throw CommandFailure.failed(abort.by() + " aborted the change in epoch " + abort.epoch());
                });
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
                show(new Reading(seconds(), StoreProgress.of(state).orElseThrow()));
            }
            Thread.sleep(POLL_MILLIS);
        }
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
        String line = amounts(progress) + pace(readings.getFirst(), now) + obstacles(progress);
        if (now.at - movedAt > (double) patience.toMillis() / 1000) {
            throw CommandFailure.failed(
                    "nothing has moved for " + Words.duration(now.at - movedAt) + ". " + line + STILL_UNDER_WAY);
        }
        if (!line.equals(said) || now.at - saidAt >= SECONDS_BETWEEN_REPEATS) {
            console.say(line);
            said = line;
            saidAt = now.at;
        }
    }

    private static String amounts(StoreProgress progress) {
        return "Copied " + Words.bytes((double) progress.copiedBytes()) + " of about "
                + Words.bytes((double) progress.expectedBytes()) + ", and moved "
                + Words.count(progress.slots() - progress.slotsLeft()) + " of " + Words.count(progress.slots(), "slot")
                + ".";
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

    private static String obstacles(StoreProgress progress) {
        StoreChange change = progress.change();
        StringBuilder text = new StringBuilder();
        if (change.throttle().equals(Throttle.PAUSE)) {
            text.append(" Paused; go on with 'ringway cluster throttle auto'.");
        }
        if (!progress.awaited().isEmpty()) {
            text.append(" Waiting for ")
                    .append(Words.list(
                            progress.awaited().stream().map(Member::name).toList()))
                    .append(" to start.");
        }
        if (progress.withoutQuorum() > 0) {
            text.append(" Too few replicas are running for ")
                    .append(Words.count(progress.withoutQuorum(), "slot"))
                    .append("; start them, or if their disks are gone see 'ringway cluster accept-loss'.");
        }
        return text.toString();
    }

    private double seconds() {
        return (double) (System.nanoTime() - started) / 1e9;
    }
}
