package dev.ringway.cli.store;

import dev.ringway.cli.common.Console;
import java.util.List;

/** The store's commands by name. */
public final class StoreCommands {
    public static final List<String> NAMES = List.of();

    private StoreCommands() {}

    /** Returns the picocli command for one of {@link #NAMES}. */
    @SuppressWarnings("DoNotCallSuggester")
    public static Object named(String name, Console console) {
        throw new IllegalArgumentException(name);
    }
}
