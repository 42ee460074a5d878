package dev.ringway.cli.planning;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.cli.common.Console;
import dev.ringway.cli.common.Placed;
import dev.ringway.hash.KeyHash;
import dev.ringway.placement.Placement;
import dev.ringway.report.Json;
import java.util.Arrays;
import java.util.function.ObjLongConsumer;
import tools.jackson.core.JsonGenerator;

/** A JSON list of keys and owners. A key that is not UTF-8 also gets {@code key_base64}, so none is lost. */
final class JsonLocations implements Locations {
    private final KeyHash hash;
    private final ObjLongConsumer<JsonGenerator> answer;
    private final JsonGenerator json;

    private JsonLocations(KeyHash hash, Console.Output out, ObjLongConsumer<JsonGenerator> answer) {
        this.hash = hash;
        this.answer = answer;
        this.json = Json.open(out).writeStartArray();
    }

    static JsonLocations ofOwners(Placed placed, Console.Output out) {
        Placement placement = placed.placement();
        return new JsonLocations(
                placement.keyHash(),
                out,
                (json, position) -> Json.strings(json, "owners", placement.replicasAt(position, placed.replicas())));
    }

    /** Gives each key's token for its owners, as a string, because many JSON readers round numbers above 2^53. */
    static JsonLocations ofTokens(KeyHash hash, Console.Output out) {
        return new JsonLocations(hash, out, (json, token) -> json.writeStringProperty("token", Long.toString(token)));
    }

    @Override
    public void accept(byte[] key, int offset, int length, double weight) {
        String text = new String(key, offset, length, UTF_8);
        json.writeStartObject().writeStringProperty("key", text);
        if (text.indexOf('\uFFFD') >= 0) {
            json.writeBinaryProperty("key_base64", Arrays.copyOfRange(key, offset, offset + length));
        }
        answer.accept(json, hash.hash(key, offset, length));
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
