package dev.ringway.formats.map;

import dev.ringway.hash.KeyHash;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;

/**
 * A JSON object's content apart from its layout, so that a map keeps its checksum through a tool that indents it, sorts
 * its fields or respells its numbers. Stored checksums depend on every detail here.
 */
final class Canonical {
    static final String CHECKSUM = "checksum";

    private final Map<String, String> fields;

    private Canonical(Map<String, String> fields) {
        this.fields = fields;
    }

    /** Takes the text of a valid JSON object. */
    static Canonical of(String document) {
        try (JsonParser parser = Documents.JSON.createParser(ObjectReadContext.empty(), document)) {
            parser.nextToken();
            return new Canonical(fields(parser));
        }
    }

    String field(String name) {
        return fields.getOrDefault(name, "");
    }

    /** Returns the text of an object with these fields alone. */
    String only(String... names) {
        Map<String, String> some = new TreeMap<>(fields);
        some.keySet().retainAll(List.of(names));
        return object(some);
    }

    String checksum() {
        Map<String, String> covered = new TreeMap<>(fields);
        covered.remove(CHECKSUM);
        return HexFormat.of().toHexDigits(KeyHash.xxh3().hash(object(covered)));
    }

    private static Map<String, String> fields(JsonParser parser) {
        Map<String, String> fields = new TreeMap<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String name = parser.currentName();
            parser.nextToken();
            fields.put(name, value(parser));
        }
        return fields;
    }

    private static String value(JsonParser parser) {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.START_OBJECT) {
            return object(fields(parser));
        }
        if (token == JsonToken.START_ARRAY) {
            StringJoiner items = new StringJoiner(",", "[", "]");
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(value(parser));
            }
            return items.toString();
        }
        if (token.isNumeric()) {
            return "#" + HexFormat.of().toHexDigits(Double.doubleToLongBits(Double.parseDouble(parser.getString())));
        }
        return token == JsonToken.VALUE_STRING ? text(parser.getString()) : parser.getString();
    }

    private static String object(Map<String, String> fields) {
        StringJoiner joined = new StringJoiner(",", "{", "}");
        fields.forEach((name, value) -> joined.add(text(name) + ":" + value));
        return joined.toString();
    }

    private static String text(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
