package dev.ringway.report;

import static dev.ringway.report.page.Words.percent;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Event;
import dev.ringway.report.page.Block;
import dev.ringway.report.page.Page;
import java.time.temporal.ChronoUnit;
import java.util.List;
import tools.jackson.core.JsonGenerator;

/** A map's latest changes: when, by whom, what, and how much moved. */
public record HistoryReport(ClusterMap map) implements Report {
    @Override
    public Page page() {
        List<Block.Column> columns = List.of(
                Block.Column.number("epoch"),
                Block.Column.text("when"),
                Block.Column.text("by"),
                Block.Column.number("moved"),
                Block.Column.text("what"),
                Block.Column.text("id"));
        return new Page(
                "History",
                "Cluster " + map.cluster() + ". The map keeps its last " + ClusterMap.HISTORY_LENGTH + " changes.",
                "Epoch " + map.epoch() + ". "
                        + map.latestEvent()
                                .map(last -> "The latest change: " + last.what() + ".")
                                .orElse("No change is on record."),
                List.of(new Block.Table(
                        "Changes",
                        columns,
                        "",
                        map.history().stream().map(HistoryReport::row).toList())));
    }

    private static Block.Row row(Event event) {
        List<String> cells = List.of(
                Long.toString(event.epoch()),
                event.at().truncatedTo(ChronoUnit.SECONDS).toString(),
                event.by(),
                percent(event.moved()),
                event.what(),
                event.id());
        return new Block.Row(cells, Block.Bar.of(0), (double) event.epoch());
    }

    @Override
    public void writeProperties(JsonGenerator json) {
        json.writeStringProperty("cluster", map.cluster());
        json.writeNumberProperty("epoch", map.epoch());
        Json.objects(json, "history", map.history(), event -> {
            json.writeNumberProperty("epoch", event.epoch());
            json.writeStringProperty("id", event.id());
            json.writeStringProperty("at", event.at().toString());
            json.writeStringProperty("by", event.by());
            json.writeStringProperty("kind", event.kind());
            json.writeStringProperty("what", event.what());
            json.writeNumberProperty("moved", event.moved());
        });
    }
}
