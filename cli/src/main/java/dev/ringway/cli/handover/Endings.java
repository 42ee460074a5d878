package dev.ringway.cli.handover;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.membership.home.HomeException;
import java.util.List;

/** The ways in which a command's wait for a change can end, for a store and for any other cluster. */
public final class Endings {
    private Endings() {}

    /** Returns the map once no change is under way. */
    public interface Wait {
        ClusterMap untilEnded() throws InterruptedException;
    }

    /** Returns the map that the change in {@code begun} ends on. The command fails if it was aborted. */
    public static ClusterMap await(ClusterMap begun, Wait wait) {
        ClusterMap last;
        try {
            last = wait.untilEnded();
        } catch (HomeException e) {
            throw unfinished(e.getMessage() + ".");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unfinished("interrupted.");
        }
        last.history().stream()
                .filter(event -> event.epoch() > begun.epoch())
                .filter(event -> !List.of("enrol", "throttle").contains(event.kind()))
                .findFirst()
                .filter(event -> event.kind().equals("abort"))
                .ifPresent(abort -> {
                    throw CommandFailure.failed(abort.by() + " aborted the change in epoch " + abort.epoch());
                });
        return last;
    }

    /** Returns the failure of a command that leaves its change under way. */
    public static CommandFailure unfinished(String sentences) {
        return CommandFailure.failed(
                sentences + " The change stays under way; see 'ringway cluster status', 'resume' and 'abort'.");
    }
}
