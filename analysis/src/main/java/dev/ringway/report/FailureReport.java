package dev.ringway.report;

import static dev.ringway.report.page.Words.count;
import static dev.ringway.report.page.Words.fixed;
import static dev.ringway.report.page.Words.list;
import static dev.ringway.report.page.Words.percent;

import dev.ringway.placement.Node;
import dev.ringway.placement.Topology;
import dev.ringway.report.page.Block;
import dev.ringway.report.page.Figure;
import dev.ringway.report.page.Page;
import dev.ringway.scenario.FailureScenario;
import dev.ringway.scenario.FailureScenario.Outcome;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import tools.jackson.core.JsonGenerator;

/** Who takes a dead node's load, and whether that cascades. */
public record FailureReport(FailureScenario.Result result) implements Report {
    private static final int ROUNDS_TOLD = 8;

    @Override
    public Page page() {
        Outcome own = own();
        String fullest = topology().node(own.after().indexOf(own.peak())).name();
        String consequence = own.cascade().isEmpty()
                ? "nothing cascades"
                : own.collapses()
                        ? "the overload takes down every node"
                        : count(own.deaths(), "more node") + " will die";
        return new Page(
                "Failure",
                ScenarioSections.subject(result.setting()),
                "Losing " + list(result.failed()) + " at "
                        + percent(result.conditions().utilisation()) + " utilisation takes " + fullest + " to "
                        + percent(own.peak()) + ", and " + consequence + ".",
                List.of(
                        new Block.Facts(List.of(
                                new Block.Fact("Fullest node", percent(own.peak()), "of its capacity, just after"),
                                new Block.Fact(
                                        "Safe up to",
                                        percent(own.safeUtilisation()),
                                        "utilisation; keep " + percent(1 - own.safeUtilisation()) + " as headroom"),
                                new Block.Fact("Cold requests", percent(own.cold()), "reach a node without their key"),
                                new Block.Fact(
                                        "Database load",
                                        multiple(own),
                                        "for a cache that hit "
                                                + percent(result.conditions().hitRate())))),
                        new Block.Picture(
                                "The cascade", "A node above its capacity dies in the next round.", this::cascades),
                        new Block.Picture(
                                "Survivors just after the failure",
                                "From the fullest to the emptiest. Above 100% a node dies.",
                                this::survivors),
                        heirs(),
                        new Block.Notes("The cascade, round by round", rounds()),
                        comparison(),
                        ScenarioSections.hotKeys(result.setting()),
                        ScenarioSections.warnings(result.setting())));
    }

    private Outcome own() {
        return result.outcomes().get(0);
    }

    private Topology topology() {
        return result.setting().topology();
    }

    private static String multiple(Outcome outcome) {
        return fixed(outcome.databaseLoad(), 1) + "×";
    }

    private Figure cascades() {
        int rounds = result.outcomes().stream()
                .mapToInt(outcome -> outcome.cascade().size())
                .max()
                .orElse(0);
        List<Figure.Series> series = new ArrayList<>();
        for (Outcome outcome : result.outcomes()) {
            List<Figure.Point> points = new ArrayList<>();
            int dead = result.failed().size();
            for (int round = 0; round <= Math.max(1, rounds); round++) {
                points.add(new Figure.Point(round, dead));
                dead += round < outcome.cascade().size()
                        ? outcome.cascade().get(round).size()
                        : 0;
            }
            series.add(new Figure.Series(outcome.label(), points));
        }
        return new Figure.Curves(
                new Figure.Axis("round", false, false), new Figure.Axis("dead nodes", false, false), series);
    }

    private Figure survivors() {
        Set<Node> failed = new HashSet<>(result.failed());
        return new Figure.Curves(
                new Figure.Axis("nodes", false, false),
                new Figure.Axis("utilisation", false, true),
                result.outcomes().stream()
                        .map(outcome -> Pictures.descending(
                                outcome.label(),
                                IntStream.of(topology().active())
                                        .filter(node ->
                                                !failed.contains(topology().node(node)))
                                        .mapToObj(outcome.after()::get)
                                        .toList()))
                        .toList());
    }

    private Block.Table heirs() {
        Outcome own = own();
        Set<Node> dead = new HashSet<>(result.failed());
        List<Block.Row> rows = new ArrayList<>();
        for (int node : topology().active()) {
            boolean failed = dead.contains(topology().node(node));
            double after = own.after().get(node);
            rows.add(new Block.Row(
                    List.of(
                            topology().node(node).name(),
                            failed ? "-" : percent(own.taken().get(node)),
                            percent(own.before().get(node)),
                            failed ? "dead" : percent(after),
                            after > 1 + 1e-9 ? "overloaded" : ""),
                    new Block.Bar(own.before().get(node), after),
                    after));
        }
        return new Block.Table(
                "Who takes the load",
                List.of(
                        Block.Column.text("node"),
                        Block.Column.number("takes"),
                        Block.Column.number("before"),
                        Block.Column.number("after"),
                        Block.Column.text("")),
                "utilisation",
                rows);
    }

    private List<String> rounds() {
        List<String> rounds = new ArrayList<>();
        for (int round = 0; round < Math.min(ROUNDS_TOLD, own().cascade().size()); round++) {
            rounds.add("Round " + (round + 1) + " takes " + list(own().cascade().get(round)) + ".");
        }
        if (own().cascade().size() > ROUNDS_TOLD) {
            rounds.add("It ends after " + count(own().cascade().size(), "round") + ".");
        }
        return rounds;
    }

    private Block.Table comparison() {
        return new Block.Table(
                "The same failure elsewhere (bounded loads at ε = "
                        + result.conditions().epsilon() + ")",
                List.of(
                        Block.Column.text("placement"),
                        Block.Column.number("heirs"),
                        Block.Column.number("fullest"),
                        Block.Column.number("then dying"),
                        Block.Column.number("safe up to"),
                        Block.Column.number("cold"),
                        Block.Column.number("database")),
                "",
                result.outcomes().stream()
                        .map(outcome -> new Block.Row(
                                List.of(
                                        outcome.label(),
                                        count(outcome.heirs()),
                                        percent(outcome.peak()),
                                        outcome.collapses()
                                                ? "all"
                                                : outcome.deaths() == 0 ? "none" : count(outcome.deaths()),
                                        percent(outcome.safeUtilisation()),
                                        percent(outcome.cold()),
                                        multiple(outcome)),
                                Block.Bar.of(outcome.peak()),
                                0))
                        .toList());
    }

    @Override
    public void writeProperties(JsonGenerator json) {
        ScenarioSections.writeProperties(json, result.setting());
        Json.strings(json, "failed", result.failed());
        json.writeNumberProperty("utilisation", result.conditions().utilisation());
        json.writeNumberProperty("epsilon", result.conditions().epsilon());
        json.writeNumberProperty("hit_rate", result.conditions().hitRate());
        writeOutcome(json, own());
        Json.objects(json, "nodes", Shares.indexes(topology()), node -> {
            json.writeStringProperty("name", topology().node(node).name());
            json.writeNumberProperty("takes", own().taken().get(node));
            json.writeNumberProperty("before", own().before().get(node));
            json.writeNumberProperty("after", own().after().get(node));
        });
        Json.objects(json, "rounds", own().cascade(), dying -> Json.strings(json, "dying", dying));
        Json.objects(
                json,
                "alternatives",
                result.outcomes().subList(1, result.outcomes().size()),
                outcome -> {
                    json.writeStringProperty("placement", outcome.label());
                    writeOutcome(json, outcome);
                });
    }

    private static void writeOutcome(JsonGenerator json, Outcome outcome) {
        json.writeNumberProperty("heirs", outcome.heirs());
        json.writeNumberProperty("peak_utilisation", outcome.peak());
        json.writeBooleanProperty("cascades", outcome.deaths() > 0);
        json.writeNumberProperty("further_deaths", outcome.deaths());
        json.writeBooleanProperty("collapses", outcome.collapses());
        json.writeNumberProperty("safe_utilisation", outcome.safeUtilisation());
        json.writeNumberProperty("cold", outcome.cold());
        json.writeNumberProperty("database_load", outcome.databaseLoad());
    }
}
