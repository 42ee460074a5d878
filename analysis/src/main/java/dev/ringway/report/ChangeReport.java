package dev.ringway.report;

import dev.ringway.report.page.Page;
import java.util.Locale;
import tools.jackson.core.JsonGenerator;

/**
 * A plan, and what became of it.
 *
 * @param epoch the map's, after the outcome
 */
public record ChangeReport(PlanReport plan, Outcome outcome, long epoch) implements Report {
    /** How far the change has come. */
    public enum Outcome {
        DRY_RUN,
        UNCHANGED,
        UNDER_WAY,
        DONE;

        /** Says it, of a map that is at {@code epoch} afterwards. */
        public String sentence(long epoch) {
            String result = switch (this) {
                case DRY_RUN -> "This is a dry run, and the map stays at epoch ";
                case UNCHANGED -> "The map says so already, and stays at epoch ";
                case UNDER_WAY -> "The change is under way in epoch ";
                case DONE -> "The map is now at epoch ";
            };
            return result + epoch + ".";
        }
    }

    @Override
    public Page page() {
        Page planned = plan.page();
        return new Page(
                "Change", planned.subject(), planned.answer() + " " + outcome.sentence(epoch), planned.blocks());
    }

    @Override
    public void writeProperties(JsonGenerator json) {
        json.writeNumberProperty("epoch", epoch);
        json.writeStringProperty("outcome", outcome.name().toLowerCase(Locale.ROOT));
        plan.writeProperties(json);
    }
}
