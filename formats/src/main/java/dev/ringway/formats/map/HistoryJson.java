package dev.ringway.formats.map;

import dev.ringway.cluster.Event;
import dev.ringway.formats.InputException;
import dev.ringway.formats.internal.Tree;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import tools.jackson.core.JsonGenerator;

/** A map's history as a JSON list. */
final class HistoryJson {
    private static final int DECIMALS = 9;

    private HistoryJson() {}

    static List<Event> read(Tree list) {
        return list.items().stream().map(HistoryJson::readEvent).toList();
    }

    private static Event readEvent(Tree event) {
        event.allowOnly("epoch", "id", "at", "by", "kind", "what", "moved");
        double moved = event.field("moved").number();
        if (moved > 1) {
            throw event.field("moved").error("'moved' must be a fraction from 0 to 1");
        }
        return new Event(
                event.field("epoch").wholeNumber(1, Long.MAX_VALUE),
                event.field("id").text(),
                Documents.time(event.field("at")),
                InputException.printable(event.field("by").text()),
                event.field("kind").text(),
                InputException.printable(event.field("what").text()),
                moved);
    }

    static void write(JsonGenerator json, List<Event> history) {
        json.writeStartArray();
        for (Event event : history) {
            json.writeStartObject();
            json.writeNumberProperty("epoch", event.epoch());
            json.writeStringProperty("id", event.id());
            json.writeStringProperty("at", event.at().toString());
            json.writeStringProperty("by", InputException.printable(event.by()));
            json.writeStringProperty("kind", event.kind());
            json.writeStringProperty("what", InputException.printable(event.what()));
            BigDecimal moved = new BigDecimal(event.moved()).setScale(DECIMALS, RoundingMode.HALF_UP);
            json.writeName("moved").writeNumber(moved.stripTrailingZeros().toPlainString());
            json.writeEndObject();
        }
        json.writeEndArray();
    }
}
