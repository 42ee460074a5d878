package dev.ringway.cli.cluster;

import dev.ringway.cli.common.Console;
import dev.ringway.cli.handover.Endings;
import dev.ringway.cli.handover.Following;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.ClusterState;
import dev.ringway.membership.Cluster;
import dev.ringway.report.StatusReport;
import java.time.Duration;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** The flags that say how long a command stays with a handover. */
final class Waiting {
    private static final Duration BETWEEN_REMINDERS = Duration.ofSeconds(2);

    @Option(names = "--no-wait", description = "Return after the first step, and let the processes take the others.")
    boolean noWait;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            converter = Durations.class,
            description = "Exit with 1 if the change stands still for longer (default: 10m).")
    Duration timeout = Following.USUAL_PATIENCE;

    /** Drives the handover in {@code begun}, if it has one, and returns the map that the command ends on. */
    ClusterMap finish(Console console, Cluster cluster, ClusterMap begun) {
        if (!noWait && begun.storeChange().isPresent()) {
            return new Following(console, cluster, timeout).await(begun);
        }
        if (noWait || begun.handover().isEmpty()) {
            return begun;
        }
        return Endings.await(begun, () -> cluster.finish(begun, new Watching(console)));
    }

    private final class Watching implements Consumer<ClusterState> {
        private final Console console;
        private long epoch;
        private long stepBegan;
        private long lastSaidAt;
        private String lastSaid = "";

        Watching(Console console) {
            this.console = console;
        }

        @Override
        public void accept(ClusterState state) {
            long now = System.nanoTime();
            boolean newStep = state.map().epoch() != epoch;
            if (newStep || state.awaited().isEmpty()) {
                epoch = state.map().epoch();
                stepBegan = now;
            }
            String line = "Epoch " + epoch + ". " + StatusReport.progress(state);
            if (now - stepBegan > timeout.toNanos()) {
                throw Endings.unfinished("--timeout has passed. " + line);
            }
            if (newStep || (!line.equals(lastSaid) && now - lastSaidAt > BETWEEN_REMINDERS.toNanos())) {
                console.say(line);
                lastSaid = line;
                lastSaidAt = now;
            }
        }
    }
}
