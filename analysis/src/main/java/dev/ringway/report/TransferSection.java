package dev.ringway.report;

import static dev.ringway.report.page.Words.bytes;
import static dev.ringway.report.page.Words.duration;

import dev.ringway.report.page.Block;
import dev.ringway.scenario.Transfer;
import java.util.List;
import tools.jackson.core.JsonGenerator;

/** The part of a plan that gives bytes and time. */
final class TransferSection {
    private TransferSection() {}

    static List<Block> blocks(Transfer transfer) {
        boolean timed = transfer.rate().isPresent();
        int columns = timed ? 4 : 3;
        String heading = "Copying " + bytes(transfer.bytes())
                + (timed
                        ? " takes " + duration(transfer.seconds()) + " at "
                                + bytes(transfer.rate().orElseThrow()) + "/s a node"
                        : "");
        return List.of(new Block.Table(
                heading,
                List.of(
                                Block.Column.text("node"),
                                Block.Column.number("sends"),
                                Block.Column.number("receives"),
                                Block.Column.number("time"))
                        .subList(0, columns),
                " ",
                transfer.nodes().stream()
                        .map(traffic -> new Block.Row(
                                List.of(
                                                traffic.node(),
                                                bytes(traffic.sent()),
                                                bytes(traffic.received()),
                                                timed ? duration(transfer.seconds(traffic)) : "")
                                        .subList(0, columns),
                                Block.Bar.of(traffic.busier()),
                                traffic.busier()))
                        .toList()));
    }

    static void writeProperties(JsonGenerator json, Transfer transfer) {
        json.writeNumberProperty("bytes", Math.round(transfer.bytes()));
        transfer.rate().ifPresent(rate -> json.writeNumberProperty("seconds", transfer.seconds()));
        Json.objects(json, "nodes", transfer.nodes(), traffic -> {
            json.writeStringProperty("name", traffic.node());
            json.writeNumberProperty("bytes_sent", Math.round(traffic.sent()));
            json.writeNumberProperty("bytes_received", Math.round(traffic.received()));
            transfer.rate().ifPresent(rate -> json.writeNumberProperty("seconds", transfer.seconds(traffic)));
        });
    }
}
