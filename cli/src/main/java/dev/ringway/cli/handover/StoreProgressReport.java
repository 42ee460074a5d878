package dev.ringway.cli.handover;

import dev.ringway.cluster.ClusterState;
import dev.ringway.cluster.Roster.Member;
import dev.ringway.cluster.StoreProgress;
import dev.ringway.cluster.Throttle;
import dev.ringway.report.Json;
import dev.ringway.report.Report;
import dev.ringway.report.StatusReport;
import dev.ringway.report.page.Page;
import dev.ringway.report.page.Words;
import java.util.List;
import tools.jackson.core.JsonGenerator;

/** How far a store's change has come, by its map and its registrations alone. No node is asked. */
public record StoreProgressReport(ClusterState state) implements Report {
    @Override
    public Page page() {
        String answer = StoreProgress.of(state)
                .map(progress -> (progress.change().aborted() ? "Being undone: " : "Under way: ")
                        + progress.change().subject() + ". " + amounts(progress) + obstacles(progress))
                .orElse("No change is under way.");
        return new Page(
                "Change",
                "Epoch " + state.map().epoch() + ", "
                        + Words.count(state.map().placement().topology().size(), "node") + ".",
                answer,
                List.of());
    }

    static String amounts(StoreProgress progress) {
        return "Copied " + Words.bytes((double) progress.copiedBytes()) + " of about "
                + Words.bytes((double) progress.expectedBytes()) + ", and moved "
                + Words.count(progress.slots() - progress.slotsLeft()) + " of " + Words.count(progress.slots(), "slot")
                + ".";
    }

    /** Says what keeps the change from ending, in sentences that each start with a space. */
    static String obstacles(StoreProgress progress) {
        StringBuilder text = new StringBuilder();
        if (progress.change().throttle().equals(Throttle.PAUSE)) {
            text.append(" Paused; go on with 'ringway cluster throttle auto'.");
        }
        if (!progress.awaited().isEmpty()) {
            text.append(" Waiting for ")
                    .append(Words.list(
                            progress.awaited().stream().map(Member::name).toList()))
                    .append(" to start.");
        }
        if (progress.withoutQuorum() > 0) {
            text.append(' ').append(withoutQuorum(progress.withoutQuorum()));
        }
        return text.toString();
    }

    static String withoutQuorum(int slots) {
        return "Too few replicas are running for " + Words.count(slots, "slot")
                + "; start them, or if their disks are gone see 'ringway cluster accept-loss'.";
    }

    @Override
    public void writeProperties(JsonGenerator json) {
        new StatusReport(state).writeProperties(json);
        StoreProgress.of(state)
                .ifPresent(progress -> Json.object(json, "change", () -> {
                    json.writeStringProperty("what", progress.change().what());
                    json.writeBooleanProperty("aborted", progress.change().aborted());
                    json.writeNumberProperty("bytes_copied", progress.copiedBytes());
                    json.writeNumberProperty("slots_left", progress.slotsLeft());
                }));
    }
}
