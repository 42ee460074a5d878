package dev.ringway.placement.internal;

import dev.ringway.hash.KeyHash;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Scheme;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** Reads a scheme's options, and refuses those that nobody read: an ignored option would misplace keys. */
public final class SchemeOptions {
    private final Scheme scheme;
    private final Set<String> known = new TreeSet<>();

    public SchemeOptions(Scheme scheme) {
        this.scheme = scheme;
    }

    /** Returns the scheme of one of Ringway's own algorithms, with the options that {@link #keyHash} reads. */
    public static Scheme describe(String algorithm, KeyHash hash) {
        KeyHash whole = hash.withoutHashTags();
        Scheme scheme = Scheme.of(algorithm).with("hash", whole.name());
        return hash.equals(whole)
                ? scheme
                : scheme.with("hash_tag", hash.name().substring(whole.name().length() + 1));
    }

    /** Returns whether {@link #keyHash} would read exactly this hash from the scheme. */
    public static boolean namesHash(Scheme scheme, KeyHash hash) {
        try {
            return new SchemeOptions(scheme).keyHash().equals(hash);
        } catch (PlacementException unknown) {
            return false;
        }
    }

    public String text(String option, String otherwise) {
        known.add(option);
        return scheme.options().getOrDefault(option, otherwise);
    }

    /** Returns the choice that the option names, in any letter case, or the first if it is not set. */
    public String choice(String option, List<String> choices) {
        String value = text(option, choices.get(0));
        return choices.stream()
                .filter(value::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> refusal(option, "one of " + String.join(", ", choices)));
    }

    public int number(String option, int otherwise, int least, int most) {
        String value = text(option, Integer.toString(otherwise));
        if (!value.matches("-?[0-9]{1,10}") || Long.parseLong(value) < least || Long.parseLong(value) > most) {
            throw refusal(option, "a whole number from " + least + " to " + most);
        }
        return Integer.parseInt(value);
    }

    public boolean flag(String option, boolean otherwise) {
        return switch (text(option, Boolean.toString(otherwise)).toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw refusal(option, "true or false");
        };
    }

    /** Reads {@code hash} and {@code hash_tag}. */
    public KeyHash keyHash() {
        return tagged(KeyHash.named(choice("hash", List.of("xxh3", "murmur3", "fnv1a"))));
    }

    /** Applies {@code hash_tag}, if it is set. */
    public KeyHash tagged(KeyHash hash) {
        String tag = text("hash_tag", "");
        if (tag.isEmpty()) {
            return hash;
        }
        if (!tag.matches("\\p{ASCII}{2}")) {
            throw refusal("hash_tag", "two ASCII characters, such as {}");
        }
        return hash.withHashTags((byte) tag.charAt(0), (byte) tag.charAt(1));
    }

    /** Throws a {@link PlacementException} that names any option not read so far. */
    public void refuseOthers() {
        for (String option : scheme.options().keySet()) {
            if (!known.contains(option)) {
                throw new PlacementException(scheme.name() + " has no option '" + option + "'; it takes "
                        + (known.isEmpty() ? "none" : String.join(", ", known)));
            }
        }
    }

    /** Returns the error for an option whose value is not what is {@code expected}. */
    public PlacementException refusal(String option, String expected) {
        String value = scheme.options().get(option);
        return new PlacementException(scheme.name() + "'s option " + option + " is "
                + (value == null ? "missing" : "'" + value + "'") + "; it must be " + expected);
    }
}
