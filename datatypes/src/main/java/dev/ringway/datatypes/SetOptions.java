package dev.ringway.datatypes;

import dev.ringway.datatypes.value.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of {@code SET}, {@code GETEX} and {@code MSETEX}. */
final class SetOptions {
    static final List<String> OF_SET = List.of("nx", "xx", "ifeq", "get", "keepttl");
    static final List<String> OF_GETEX = List.of("persist");
    static final List<String> OF_MSETEX = List.of("nx", "xx", "keepttl");

    private static final List<Expiry> EXPIRIES = List.of(Expiry.values());

    private final Arguments arguments;

    // One condition and one lifetime. Each may be repeated, and no other may join it.
    private String condition = "";
    private String lifetime = "";
    private @Nullable Expiry expiry;
    private int amountAt;
    private int expectedAt;
    private boolean returnsOld;

    /** Reads from argument {@code first} on. Beyond the words given, the four kinds of expiry are always allowed. */
    SetOptions(Arguments arguments, int first, List<String> words) {
        this.arguments = arguments;
        for (int at = first; at < arguments.count(); ) {
            at = read(at, words);
        }
    }

    private int read(int at, List<String> words) {
        boolean hasNext = at + 1 < arguments.count();
        for (Expiry kind : EXPIRIES) {
            if (hasNext && arguments.is(at, kind.word)) {
                lifetime = choose(lifetime, kind.word);
                expiry = kind;
                amountAt = at + 1;
                return at + 2;
            }
        }
        String word = "";
        for (String allowed : words) {
            word = arguments.is(at, allowed) ? allowed : word;
        }
        switch (word) {
            case "nx", "xx" -> condition = choose(condition, word);
            case "keepttl", "persist" -> lifetime = choose(lifetime, word);
            case "get" -> returnsOld = true;
            default -> {
                if (word.isEmpty() || !hasNext || !condition.isEmpty()) {
                    throw Refusal.syntax();
                }
                condition = word;
                expectedAt = at + 1;
                return at + 2;
            }
        }
        return at + 1;
    }

    private static String choose(String earlier, String word) {
        if (!earlier.isEmpty() && !earlier.equals(word)) {
            throw Refusal.syntax();
        }
        return word;
    }

    boolean returnsOld() {
        return returnsOld;
    }

    boolean keepsDeadline() {
        return lifetime.equals("keepttl");
    }

    boolean persists() {
        return lifetime.equals("persist");
    }

    long deadline(Keyspace keys) {
        return expiry == null ? Keyspace.NO_DEADLINE : expiry.positiveDeadline(arguments, amountAt, keys);
    }

    /** Returns whether the condition holds for a key. With no condition, the key is not read. */
    boolean allow(byte[] key, Keyspace keys) {
        return switch (condition) {
            case "" -> true;
            case "nx" -> !keys.has(key);
            case "xx" -> keys.has(key);
            default -> Strings.holds(key, arguments.bytes(expectedAt), keys);
        };
    }
}
