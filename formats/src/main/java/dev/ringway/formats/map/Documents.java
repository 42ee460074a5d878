package dev.ringway.formats.map;

import dev.ringway.formats.internal.Tree;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.function.Consumer;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;

/** What the documents of this package have in common. */
final class Documents {
    static final JsonFactory JSON = new JsonFactory();

    private Documents() {}

    /** Returns an indented object with the properties that {@code body} writes. */
    static byte[] object(Consumer<JsonGenerator> body) {
        ObjectWriteContext indented = new ObjectWriteContext.Base() {
            @Override
            public PrettyPrinter getPrettyPrinter() {
                return new DefaultPrettyPrinter().withObjectIndenter(new DefaultIndenter("  ", "\n"));
            }
        };
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = JSON.createGenerator(indented, bytes)) {
            json.writeStartObject();
            body.accept(json);
            json.writeEndObject();
            json.writeRaw('\n');
        }
        return bytes.toByteArray();
    }

    static Instant time(Tree value) {
        try {
            return Instant.parse(value.text());
        } catch (DateTimeParseException e) {
            throw value.error("a time must look like 2030-01-31T12:00:00Z");
        }
    }

    static boolean flag(Tree value) {
        return switch (value.text()) {
            case "true" -> true;
            case "false" -> false;
            default -> throw value.error("expected true or false");
        };
    }
}
