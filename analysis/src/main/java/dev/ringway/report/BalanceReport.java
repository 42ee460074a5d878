package dev.ringway.report;

import static dev.ringway.report.page.Words.bytes;
import static dev.ringway.report.page.Words.count;
import static dev.ringway.report.page.Words.fixed;
import static dev.ringway.report.page.Words.percent;
import static dev.ringway.report.page.Words.times;

import dev.ringway.compat.Profiles;
import dev.ringway.ownership.Basis;
import dev.ringway.ownership.FairShares;
import dev.ringway.report.page.Block;
import dev.ringway.report.page.Figure;
import dev.ringway.report.page.Page;
import dev.ringway.scenario.BalanceScenario;
import dev.ringway.scenario.BalanceScenario.Measured;
import dev.ringway.scenario.BalanceScenario.Row;
import dev.ringway.scenario.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import tools.jackson.core.JsonGenerator;

/** Deviation against points, beside memory and lookup time. */
public record BalanceReport(BalanceScenario.Result result) implements Report {
    @Override
    public Page page() {
        Measured current = result.current();
        return new Page(
                "Balance",
                ScenarioSections.subject(result.setting()),
                "Loads now deviate by " + percent(current.balance().stddevOverMean()) + ". " + advice(),
                List.of(
                        new Block.Facts(List.of(
                                new Block.Fact(
                                        "Deviation", percent(current.balance().stddevOverMean()), "of a fair share"),
                                new Block.Fact(
                                        "Fullest node", times(current.balance().maxOverMean()), "its fair share"),
                                new Block.Fact(
                                        "Memory",
                                        bytes((double) current.placement().tableBytes()),
                                        "in lookup tables"),
                                new Block.Fact("Lookup", nanos(current), "on this machine"))),
                        new Block.Picture(
                                "Deviation against " + result.option(),
                                "Typical is over many seeded renamings of your nodes. Your own names are one draw.",
                                () -> new Figure.Curves(
                                        new Figure.Axis(result.option(), true, false),
                                        new Figure.Axis("deviation", true, true),
                                        List.of(
                                                series("typical", Row::typicalDeviation),
                                                series(
                                                        "your names",
                                                        row -> row.own()
                                                                .balance()
                                                                .stddevOverMean()),
                                                series("target", row -> result.target())))),
                        table(),
                        ScenarioSections.hotKeys(result.setting()),
                        new Block.Notes("Notes", notes()),
                        ScenarioSections.warnings(result.setting())));
    }

    private String advice() {

        if (result.current().balance().stddevOverMean() <= result.target()) {
            return "That meets the target of " + percent(result.target()) + ", so nothing needs to change.";
        }
        String flags = (Profiles.NAMES.contains(result.scheme()) ? "--like " : "--algorithm ")
                + result.scheme()
                + (result.option().equals("points") ? " --points " : " -o " + result.option() + "=");
        return result.advice()
                .map(row -> "For at most " + percent(result.target()) + ", use " + flags + row.value() + ".")
                .orElse("No number of " + result.option().replace("table_size", "entries") + " tried here reaches "
                        + percent(result.target()) + ".");
    }

    private List<String> notes() {
        Setting setting = result.setting();
        List<String> notes = new ArrayList<>();
        if (!result.scheme().equals(setting.placement().scheme().name())) {
            notes.add(setting.placement().scheme().name() + " has no points to tune, so the table is for Ringway's ring"
                    + " on the same nodes, with weights scaled to a mean of 1.");
        }
        double forced =
                FairShares.bestBalance(setting.topology(), setting.replicas()).stddevOverMean();
        if (forced > result.target()) {
            notes.add("Racks and distinct copies alone force a deviation of " + percent(forced) + ".");
        } else if (result.advice().isEmpty()) {
            notes.add(
                    setting.workload().basis(setting.placement()).kind() == Basis.Kind.EXACT
                            ? "Rendezvous, jump, Maglev and slots balance better than any ring."
                            : "The keys themselves are too few or too uneven. More points cannot split a key.");
        }
        notes.add("Changing " + result.option() + " on a live cluster moves keys. Plan it first.");
        return notes;
    }

    private Figure.Series series(String label, ToDoubleFunction<Row> value) {
        return new Figure.Series(
                label,
                result.rows().stream()
                        .map(row -> new Figure.Point(row.value(), value.applyAsDouble(row)))
                        .toList());
    }

    private Block.Table table() {
        return new Block.Table(
                "Deviation of " + result.scheme() + " by " + result.option(),
                List.of(result.option(), "typical", "typical fullest", "your names", "memory", "lookup").stream()
                        .map(Block.Column::number)
                        .toList(),
                "typical",
                result.rows().stream()
                        .map(row -> new Block.Row(
                                List.of(
                                        count(row.value()),
                                        percent(row.typicalDeviation()),
                                        times(row.typicalFullest()),
                                        percent(row.own().balance().stddevOverMean()),
                                        bytes((double) row.own().placement().tableBytes()),
                                        nanos(row.own())),
                                Block.Bar.of(row.typicalDeviation()),
                                0))
                        .toList());
    }

    private static String nanos(Measured measured) {
        return fixed(measured.lookupNanos(), 0) + " ns";
    }

    @Override
    public void writeProperties(JsonGenerator json) {
        ScenarioSections.writeProperties(json, result.setting());
        Json.object(json, "current", () -> writeMeasured(json, result.current(), ""));
        json.writeStringProperty("tuned_scheme", result.scheme());
        json.writeStringProperty("tuned_option", result.option());
        Json.objects(json, "curve", result.rows(), row -> {
            json.writeNumberProperty(result.option(), row.value());
            json.writeNumberProperty("stddev_over_mean", row.typicalDeviation());
            json.writeNumberProperty("max_over_mean", row.typicalFullest());
            json.writeNumberProperty("trials", row.trials());
            writeMeasured(json, row.own(), "own_");
        });
        json.writeNumberProperty("target", result.target());
        result.advice().ifPresent(row -> json.writeNumberProperty("advice", row.value()));
    }

    private static void writeMeasured(JsonGenerator json, Measured measured, String prefix) {
        json.writeNumberProperty(prefix + "stddev_over_mean", measured.balance().stddevOverMean());
        json.writeNumberProperty(prefix + "max_over_mean", measured.balance().maxOverMean());
        json.writeNumberProperty("memory_bytes", measured.placement().tableBytes());
        json.writeNumberProperty("lookup_ns", Math.round(measured.lookupNanos()));
    }
}
