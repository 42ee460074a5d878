package dev.ringway.formats.map;

import dev.ringway.cluster.StoreChange;
import dev.ringway.cluster.Throttle;
import dev.ringway.formats.InputException;
import dev.ringway.formats.internal.Tree;
import dev.ringway.plan.SlotTable;
import java.util.List;
import tools.jackson.core.JsonGenerator;

/** A store's change under way, as a JSON object. */
final class StoreChangeJson {
    private StoreChangeJson() {}

    static StoreChange read(Tree change) {
        change.allowOnly("begun", "what", "since", "slots", "throttle", "aborted", "leaving", "leaving_if_aborted");
        return new StoreChange(
                change.field("begun").wholeNumber(1, Long.MAX_VALUE),
                InputException.printable(change.field("what").text()),
                Documents.time(change.field("since")),
                (int) change.field("slots").wholeNumber(0, SlotTable.SLOTS),
                readThrottle(change.field("throttle")),
                Documents.flag(change.field("aborted")),
                readIds(change.field("leaving")),
                readIds(change.field("leaving_if_aborted")));
    }

    private static Throttle readThrottle(Tree throttle) {
        String text = throttle.text();
        try {
            return Throttle.parse(text);
        } catch (IllegalArgumentException e) {
            throw throttle.error("'throttle' must be auto, pause, none or a number of bytes");
        }
    }

    private static List<Long> readIds(Tree list) {
        return list.items().stream()
                .map(id -> id.wholeNumber(1, Long.MAX_VALUE))
                .toList();
    }

    static void write(JsonGenerator json, StoreChange change) {
        json.writeStartObject();
        json.writeNumberProperty("begun", change.begun());
        json.writeStringProperty("what", InputException.printable(change.what()));
        json.writeStringProperty("since", change.since().toString());
        json.writeNumberProperty("slots", change.slots());
        json.writeStringProperty("throttle", change.throttle().toString());
        json.writeBooleanProperty("aborted", change.aborted());
        writeIds(json, "leaving", change.leaving());
        writeIds(json, "leaving_if_aborted", change.leavingIfAborted());
        json.writeEndObject();
    }

    private static void writeIds(JsonGenerator json, String name, List<Long> ids) {
        json.writeArrayPropertyStart(name);
        ids.forEach(id -> json.writeNumber(id.longValue()));
        json.writeEndArray();
    }
}
