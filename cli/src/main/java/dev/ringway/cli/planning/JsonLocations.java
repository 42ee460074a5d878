package dev.ringway.cli.planning;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.cli.common.Console;
import dev.ringway.cli.common.Placed;
import dev.ringway.placement.Placement;
import dev.ringway.report.Json;
import java.util.Arrays;
import tools.jackson.core.JsonGenerator;

/** A JSON list of keys and owners. A key that is not UTF-8 also gets {@code key_base64}, so none is lost. */
final class JsonLocations implements Locations {
    private final Placed placed;
    private final JsonGenerator json;

    JsonLocations(Placed placed, Console.Output out) {
        this.placed = placed;
        this.json = Json.open(out).writeStartArray();
    }

    @Override
    public void accept(byte[] key, int offset, int length, double weight) {
        String text = new String(key, offset, length, UTF_8);
        json.writeStartObject().writeStringProperty("key", text);
        if (text.indexOf('\uFFFD') >= 0) {
            json.writeBinaryProperty("key_base64", Arrays.copyOfRange(key, offset, offset + length));
        }
        Placement placement = placed.placement();
        long position = placement.keyHash().hash(key, offset, length);
        Json.strings(json, "owners", placement.replicasAt(position, placed.replicas()));
        json.writeEndObject();
    }

    @Override
    public void flush() {
        json.flush();
    }

    @Override
    public void finish() {
        json.writeEndArray().writeRaw('\n').close();
    }
}
