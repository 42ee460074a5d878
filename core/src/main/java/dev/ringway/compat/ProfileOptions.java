package dev.ringway.compat;

import dev.ringway.hash.KeyHash;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.internal.SchemeOptions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Reads a profile's options and notes each value, so that a stored scheme holds the defaults too. */
final class ProfileOptions {
    private final String profile;
    private final SchemeOptions given;
    private final Map<String, String> values = new HashMap<>();

    ProfileOptions(Scheme scheme) {
        profile = scheme.name();
        given = new SchemeOptions(scheme);
    }

    /** Splits the value of an option that is a list. */
    static List<String> items(String value) {
        return value.isBlank()
                ? List.of()
                : Arrays.stream(value.split(",", -1)).map(String::strip).toList();
    }

    boolean has(String option) {
        return !given.text(option, "").isEmpty();
    }

    String text(String option, String otherwise) {
        return note(option, given.text(option, otherwise));
    }

    List<String> list(String option) {
        return items(text(option, ""));
    }

    /** The first choice is the default. */
    String choice(String option, String... choices) {
        return note(option, given.choice(option, List.of(choices)));
    }

    <T> T choice(String option, String otherwise, Map<String, T> choices) {
        String[] names = Stream.concat(
                        Stream.of(otherwise), choices.keySet().stream().sorted())
                .distinct()
                .toArray(String[]::new);
        return Objects.requireNonNull(choices.get(choice(option, names)));
    }

    int number(String option, int otherwise, int least, int most) {
        return note(option, given.number(option, otherwise, least, most));
    }

    boolean flag(String option, boolean otherwise) {
        return note(option, given.flag(option, otherwise));
    }

    /** Applies {@code hash_tag}, if it is set. */
    KeyHash tagged(KeyHash hash) {
        text("hash_tag", "");
        return given.tagged(hash);
    }

    PlacementException refusal(String option, String expected) {
        return given.refusal(option, expected);
    }

    /** Refuses the options that were not read, and returns the scheme of those that were. */
    Scheme finish() {
        given.refuseOthers();
        return new Scheme(profile, values);
    }

    private <T> T note(String option, T value) {
        if (!value.toString().isEmpty()) {
            values.put(option, value.toString());
        }
        return value;
    }
}
