package dev.ringway.formats.map;

import dev.ringway.cluster.Handover;
import dev.ringway.formats.internal.Tree;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import java.time.Duration;
import tools.jackson.core.JsonGenerator;

/** How far a change has come, as a JSON object. Its two placements are stored beside it. */
final class HandoverJson {
    private HandoverJson() {}

    static Handover read(Tree handover, Placement origin, Placement target) {
        handover.allowOnly("step", "portion", "portions", "pause_ms", "due", "aborted");
        boolean aborted = Documents.flag(handover.field("aborted"));
        Handover.Step step = switch (handover.field("step").text()) {
            case "prepare" -> Handover.Step.PREPARE;
            case "switch" -> Handover.Step.SWITCH;
            default -> throw handover.field("step").error("'step' must be prepare or switch");
        };
        try {
            return new Handover(
                    aborted ? target : origin,
                    aborted ? origin : target,
                    step,
                    (int) handover.field("portion").wholeNumber(1, Handover.MAX_PORTIONS),
                    (int) handover.field("portions").wholeNumber(1, Handover.MAX_PORTIONS),
                    Duration.ofMillis(handover.field("pause_ms").wholeNumber(0, Handover.LONGEST.toMillis())),
                    Documents.time(handover.field("due")),
                    aborted);
        } catch (PlacementException e) {
            throw handover.error(String.valueOf(e.getMessage()));
        }
    }

    static void write(JsonGenerator json, Handover handover) {
        json.writeStartObject();
        json.writeStringProperty("step", handover.step() == Handover.Step.PREPARE ? "prepare" : "switch");
        json.writeNumberProperty("portion", handover.portion());
        json.writeNumberProperty("portions", handover.portions());
        json.writeNumberProperty("pause_ms", handover.pause().toMillis());
        json.writeStringProperty("due", handover.due().toString());
        json.writeBooleanProperty("aborted", handover.aborted());
        json.writeEndObject();
    }
}
