package dev.ringway.report;

import static dev.ringway.report.page.Words.percent;
import static dev.ringway.report.page.Words.times;

import dev.ringway.ownership.Balance;
import dev.ringway.ownership.Basis;
import dev.ringway.ownership.Movement;
import dev.ringway.ownership.Ownership;
import dev.ringway.report.page.Block;
import dev.ringway.report.page.Page;
import dev.ringway.scenario.Comparison;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import tools.jackson.core.JsonGenerator;

/** Every algorithm on one change. */
public record CompareReport(Comparison.Result result) implements Report {
    @Override
    public Page page() {
        List<Movement> movements = result.movements();
        Movement first = movements.get(0);
        Movement worst = movements.stream()
                .max(Comparator.comparingDouble(Movement::moved))
                .orElseThrow();
        Ownership described = movements.stream()
                .map(Movement::after)
                .filter(after -> after.basis().kind() == Basis.Kind.SAMPLE)
                .findFirst()
                .orElse(first.after());
        String answer =
                new ChangeSummary(first.before().topology(), first.after().topology()).phrase() + " moves "
                        + percent(first.moved()) + " of the " + Shares.unit(first.after()) + " under " + name(first)
                        + (worst.equals(first) ? "" : " and " + percent(worst.moved()) + " under " + name(worst))
                        + "; the least for an even result is " + percent(first.minimum()) + ".";
        return new Page(
                "Algorithms compared",
                Shares.method(described).replace("Shares are from", "Shares are exact, or from"),
                answer,
                List.of(
                        new Block.Table(
                                "After the change",
                                List.of(
                                        Block.Column.text("algorithm"),
                                        Block.Column.number("moves"),
                                        Block.Column.number("needless"),
                                        Block.Column.number("fullest"),
                                        Block.Column.number("emptiest"),
                                        Block.Column.number("deviation"),
                                        Block.Column.text("basis")),
                                "what moves",
                                movements.stream().map(CompareReport::row).toList()),
                        Pictures.loads(
                                movements.stream().map(CompareReport::name).toList(),
                                movements.stream().map(Movement::after).toList()),
                        new Block.Notes(
                                "Left out",
                                result.refusals().stream()
                                        .map(refusal -> refusal.reason().startsWith(refusal.scheme())
                                                ? refusal.reason()
                                                : refusal.scheme() + ": " + refusal.reason())
                                        .toList())));
    }

    private static Block.Row row(Movement movement) {
        Balance balance = movement.after().balance();
        return new Block.Row(
                List.of(
                        name(movement),
                        percent(movement.moved()),
                        percent(movement.needless()),
                        times(balance.maxOverMean()),
                        times(balance.minOverMean()),
                        percent(balance.stddevOverMean()),
                        movement.after().basis().kind().name().toLowerCase(Locale.ROOT)),
                Block.Bar.of(movement.moved()),
                0);
    }

    private static String name(Movement movement) {
        String before = movement.before().placement().scheme().name();
        String after = movement.after().placement().scheme().name();
        return before.equals(after) ? after : before + " to " + after;
    }

    @Override
    public void writeProperties(JsonGenerator json) {
        json.writeNumberProperty("minimum", result.movements().get(0).minimum());
        Json.objects(json, "algorithms", result.movements(), movement -> {
            json.writeStringProperty("algorithm", name(movement));
            PlanReport.writeTotals(json, movement);
            Json.object(json, "before", () -> Shares.writeProperties(json, movement.before()));
            Json.object(json, "after", () -> Shares.writeProperties(json, movement.after()));
        });
        Json.objects(json, "refused", result.refusals(), refusal -> {
            json.writeStringProperty("algorithm", refusal.scheme());
            json.writeStringProperty("reason", refusal.reason());
        });
    }
}
