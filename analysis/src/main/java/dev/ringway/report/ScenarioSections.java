package dev.ringway.report;

import static dev.ringway.report.page.Words.count;
import static dev.ringway.report.page.Words.percent;
import static dev.ringway.report.page.Words.times;

import dev.ringway.ownership.Basis;
import dev.ringway.report.page.Block;
import dev.ringway.scenario.Setting;
import java.util.List;
import tools.jackson.core.JsonGenerator;

/** What every scenario's report says of its setting and its hot keys. */
final class ScenarioSections {
    private static final int LONGEST_KEY = 60;

    private ScenarioSections() {}

    static String subject(Setting setting) {
        Basis basis = setting.workload().basis(setting.placement());
        return setting.placement() + ", " + count(setting.replicas(), "copy") + " of each key. Requests: "
                + setting.workload().description()
                + switch (basis.kind()) {
                    case EXACT -> "";
                    case SAMPLE -> ", on a sample of " + count(basis.keys(), "key");
                    case KEYS -> ", " + count(basis.keys()) + " distinct";
                }
                + ". Seed " + setting.seed() + ".";
    }

    static Block.Table hotKeys(Setting setting) {
        return new Block.Table(
                "Hot keys",
                List.of(
                        Block.Column.text("key"),
                        Block.Column.number("requests"),
                        Block.Column.number("of a node's fair share"),
                        Block.Column.text("")),
                "",
                setting.hotKeys().stream()
                        .map(hot -> new Block.Row(
                                List.of(
                                        hot.key().length() > LONGEST_KEY
                                                ? hot.key().substring(0, LONGEST_KEY) + "…"
                                                : hot.key(),
                                        percent(hot.share()),
                                        times(hot.load()),
                                        hot.load() > 1 ? "no placement can spread it; copy or split it" : ""),
                                Block.Bar.of(hot.share()),
                                hot.share()))
                        .toList());
    }

    static void writeProperties(JsonGenerator json, Setting setting) {
        Json.scheme(json, setting.placement().scheme());
        json.writeNumberProperty("replicas", setting.replicas());
        json.writeStringProperty("workload", setting.workload().description());
        Json.basis(json, setting.workload().basis(setting.placement()));
        json.writeNumberProperty("seed", setting.seed());
        Json.objects(json, "hot_keys", setting.hotKeys(), hot -> {
            json.writeStringProperty("key", hot.key());
            json.writeNumberProperty("share", hot.share());
            json.writeNumberProperty("load", hot.load());
            json.writeBooleanProperty("unspreadable", hot.load() > 1);
        });
        Json.strings(json, "warnings", setting.placement().warnings());
    }

    static Block.Notes warnings(Setting setting) {
        return new Block.Notes("Warnings", setting.placement().warnings());
    }
}
