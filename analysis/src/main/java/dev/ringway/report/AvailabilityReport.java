package dev.ringway.report;

import static dev.ringway.report.page.Words.count;
import static dev.ringway.report.page.Words.percent;

import dev.ringway.ownership.Basis;
import dev.ringway.report.page.Block;
import dev.ringway.report.page.Figure;
import dev.ringway.report.page.Page;
import dev.ringway.scenario.AvailabilityScenario;
import dev.ringway.scenario.AvailabilityScenario.Outcome;
import dev.ringway.scenario.Chance;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import tools.jackson.core.JsonGenerator;

/**
 * The chance that simultaneous failures cost some key its quorum or all its copies.
 *
 * @param focus the number of failures that the answer and the comparison are for
 */
public record AvailabilityReport(AvailabilityScenario.Result result, int focus) implements Report {
    private static final double NEARLY_CERTAIN = 0.999;

    @Override
    public Page page() {
        Outcome own = result.outcomes().get(0);
        return new Page(
                "Availability",
                ScenarioSections.subject(result.setting()),
                "With " + count(focus, "node") + " down at once, the chance that some key loses its quorum is "
                        + words(own.losesQuorum().get(focus - 1)) + ", and that some key loses every copy, "
                        + words(own.losesAllCopies().get(focus - 1)) + ".",
                List.of(
                        picture("Some key loses its quorum", Outcome::losesQuorum),
                        picture("Some key loses every copy", Outcome::losesAllCopies),
                        byFailures(own),
                        comparison(),
                        new Block.Notes("Notes", notes(own)),
                        ScenarioSections.warnings(result.setting())));
    }

    private static String words(Chance chance) {
        if (chance.low() >= NEARLY_CERTAIN && chance.low() < 1) {
            return "over 99.9%";
        }
        return percent(chance.value())
                + (chance.exact() ? "" : " (" + percent(chance.low()) + " to " + percent(chance.high()) + ")");
    }

    private Block.Picture picture(String heading, Function<Outcome, List<Chance>> chances) {
        return new Block.Picture(
                heading,
                "The chance, by how many nodes fail at once. Lower is better.",
                () -> new Figure.Curves(
                        new Figure.Axis("nodes down", false, false),
                        new Figure.Axis("chance", false, true),
                        result.outcomes().stream()
                                .map(outcome -> new Figure.Series(
                                        outcome.label(),
                                        failureCounts().stream()
                                                .map(count -> new Figure.Point(
                                                        count,
                                                        chances.apply(outcome)
                                                                .get(count - 1)
                                                                .value()))
                                                .toList()))
                                .toList()));
    }

    private List<Integer> failureCounts() {
        return IntStream.rangeClosed(1, result.failures()).boxed().toList();
    }

    private Block.Table byFailures(Outcome own) {
        return new Block.Table(
                "The chance for your placement",
                List.of(
                        Block.Column.number("nodes down"),
                        Block.Column.number("loses a quorum"),
                        Block.Column.number("loses every copy")),
                "",
                failureCounts().stream()
                        .map(count -> new Block.Row(
                                List.of(
                                        count(count),
                                        words(own.losesQuorum().get(count - 1)),
                                        words(own.losesAllCopies().get(count - 1))),
                                Block.Bar.of(0),
                                count == focus ? 0 : -count))
                        .toList());
    }

    private Block.Table comparison() {
        int breaker = AvailabilityScenario.quorumBreaker(result.setting().replicas());
        return new Block.Table(
                "The same nodes under other placements",
                List.of(
                        Block.Column.text("placement"),
                        Block.Column.number("replica sets"),
                        Block.Column.number("quorum, " + Math.min(breaker, focus) + " down"),
                        Block.Column.number("every copy, " + focus + " down"),
                        Block.Column.number("quorum, a rack down")),
                "",
                result.outcomes().stream()
                        .map(outcome -> new Block.Row(
                                List.of(
                                        outcome.label(),
                                        count(outcome.replicaSets()),
                                        words(outcome.losesQuorum().get(Math.min(breaker, focus) - 1)),
                                        words(outcome.losesAllCopies().get(focus - 1)),
                                        percent(outcome.rackLosesQuorum())),
                                Block.Bar.of(outcome.replicaSets()),
                                0))
                        .toList());
    }

    private List<String> notes(Outcome own) {
        List<String> notes = new ArrayList<>();
        notes.add(
                "Each distinct replica set is one more way to be unlucky. More points make more sets, so a loss is"
                        + " likelier, though smaller. Racks rule out every set within one rack, and the slot table plans few sets.");
        if (result.racksAssumed()) {
            notes.add("Your nodes have no racks. For the rows and the column on racks, they were dealt in turn to "
                    + count(result.racks(), "rack") + ".");
        }
        if (own.basis().kind() == Basis.Kind.SAMPLE) {
            notes.add(
                    "Your replica sets are those of the sampled keys. More keys may bring more sets, and higher chances.");
        }
        notes.add("A chance with a range is sampled, and the range is its 95% interval. The others are exact.");
        return notes;
    }

    @Override
    public void writeProperties(JsonGenerator json) {
        ScenarioSections.writeProperties(json, result.setting());
        json.writeBooleanProperty("racks_assumed", result.racksAssumed());
        writeOutcome(json, result.outcomes().get(0));
        Json.objects(
                json,
                "alternatives",
                result.outcomes().subList(1, result.outcomes().size()),
                outcome -> {
                    json.writeStringProperty("placement", outcome.label());
                    writeOutcome(json, outcome);
                });
    }

    private void writeOutcome(JsonGenerator json, Outcome outcome) {
        json.writeNumberProperty("replica_sets", outcome.replicaSets());
        json.writeNumberProperty("rack_loses_quorum", outcome.rackLosesQuorum());
        Json.objects(json, "chances", failureCounts(), count -> {
            json.writeNumberProperty("failures", count);
            writeChance(json, "loses_quorum", outcome.losesQuorum().get(count - 1));
            writeChance(json, "loses_all_copies", outcome.losesAllCopies().get(count - 1));
        });
    }

    private static void writeChance(JsonGenerator json, String name, Chance chance) {
        Json.object(json, name, () -> {
            json.writeNumberProperty("chance", chance.value());
            json.writeBooleanProperty("exact", chance.exact());
            json.writeNumberProperty("low", chance.low());
            json.writeNumberProperty("high", chance.high());
        });
    }
}
