package dev.ringway.report;

import dev.ringway.ownership.Basis;
import dev.ringway.placement.Scheme;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;

/** Writes reports as JSON, and the properties that several of them share. */
public final class Json {
    // A failure halfway must not be closed into a document that looks whole.
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .build();

    private Json() {}

    /** Starts a document in UTF-8. Closing it leaves the stream open. */
    public static JsonGenerator open(OutputStream out) {
        return FACTORY.createGenerator(ObjectWriteContext.empty(), out);
    }

    /** Writes one object on one line. */
    public static void write(Report report, OutputStream out) {
        try (JsonGenerator json = open(out)) {
            json.writeStartObject();
            report.writeProperties(json);
            json.writeEndObject();
            json.writeRaw('\n');
        }
    }

    /** Writes a property whose value is an object with the properties that {@code body} writes. */
    public static void object(JsonGenerator json, String name, Runnable body) {
        json.writeObjectPropertyStart(name);
        body.run();
        json.writeEndObject();
    }

    /** Writes a property whose value is a list with an object for each item. */
    public static <T> void objects(JsonGenerator json, String name, List<T> items, Consumer<T> body) {
        json.writeArrayPropertyStart(name);
        for (T item : items) {
            json.writeStartObject();
            body.accept(item);
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    public static void strings(JsonGenerator json, String name, List<?> items) {
        json.writeArrayPropertyStart(name);
        items.forEach(item -> json.writeString(String.valueOf(item)));
        json.writeEndArray();
    }

    static void scheme(JsonGenerator json, Scheme scheme) {
        json.writeStringProperty("scheme", scheme.name());
        object(json, "options", () -> scheme.options().forEach(json::writeStringProperty));
    }

    static void basis(JsonGenerator json, Basis basis) {
        json.writeStringProperty("basis", basis.kind().name().toLowerCase(Locale.ROOT));
        if (basis.kind() != Basis.Kind.EXACT) {
            json.writeNumberProperty("keys", basis.keys());
        }
    }
}
