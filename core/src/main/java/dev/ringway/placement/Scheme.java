package dev.ringway.placement;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * How keys are placed, as text that can be stored: an algorithm or another system's profile, and its options.
 * Immutable. {@code Schemes.place} turns it back into a placement.
 *
 * @param options in order of name
 */
public record Scheme(String name, Map<String, String> options) {
    public Scheme {
        options = Collections.unmodifiableMap(new TreeMap<>(options));
    }

    public static Scheme of(String name) {
        return new Scheme(name, Map.of());
    }

    /** Sets an option to the text of {@code value}. */
    public Scheme with(String option, Object value) {
        Map<String, String> next = new TreeMap<>(options);
        next.put(option, value.toString());
        return new Scheme(name, next);
    }

    /** Returns a description such as {@code ring (hash=xxh3, points=256)}. */
    @Override
    public String toString() {
        String listed = options.toString();
        return options.isEmpty() ? name : name + " (" + listed.substring(1, listed.length() - 1) + ")";
    }
}
