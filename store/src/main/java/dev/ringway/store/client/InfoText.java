package dev.ringway.store.client;

import java.util.LinkedHashMap;
import java.util.Map;

/** Reads the reply to {@code INFO}. */
public final class InfoText {
    private InfoText() {}

    /** Returns the lines of the form {@code name:value}, in order. */
    public static Map<String, String> fields(String text) {
        Map<String, String> fields = new LinkedHashMap<>();
        text.lines().map(line -> line.split(":", 2)).forEach(parts -> {
            if (parts.length == 2) {
                fields.put(parts[0], parts[1]);
            }
        });
        return fields;
    }
}
