package dev.ringway.formats.map;

import static dev.ringway.formats.InputException.printable;

import dev.ringway.cluster.Registration;
import dev.ringway.formats.TextFile;
import dev.ringway.formats.internal.Tree;
import java.util.HashMap;
import java.util.Map;

/** A {@link Registration} as a JSON document. Unknown fields pass, as releases run side by side during an upgrade. */
public final class RegistrationJson {
    private static final int FORMAT = 1;

    private RegistrationJson() {}

    /** Throws an {@code InputException} for a damaged registration or one of a newer format. */
    public static Registration parse(TextFile file) {
        Tree root = Tree.parse(Documents.JSON, file);
        root.field("format").wholeNumber(1, FORMAT);
        Map<String, String> details = new HashMap<>();
        root.field("details").fields().forEach((key, value) -> details.put(printable(key), printable(value.text())));
        return new Registration(
                printable(root.field("name").text()),
                Documents.flag(root.field("takes_part")),
                root.field("epoch").wholeNumber(0, Long.MAX_VALUE),
                printable(root.field("veto").text()),
                printable(root.field("refusal").text()),
                details);
    }

    public static byte[] toBytes(Registration registration) {
        return Documents.object(json -> {
            json.writeNumberProperty("format", FORMAT);
            json.writeStringProperty("name", registration.name());
            json.writeBooleanProperty("takes_part", registration.takesPart());
            json.writeNumberProperty("epoch", registration.epoch());
            json.writeStringProperty("veto", registration.veto());
            json.writeStringProperty("refusal", registration.refusal());
            json.writeObjectPropertyStart("details");
            registration.details().forEach(json::writeStringProperty);
            json.writeEndObject();
        });
    }
}
