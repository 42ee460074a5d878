package dev.ringway.cli.store;

import dev.ringway.cli.common.Console;
import java.util.List;

/** The store's commands by name. */
public final class StoreCommands {
    public static final List<String> NAMES = List.of("up", "down", "node", "backup", "restore", "import");

    private StoreCommands() {}

    /** Returns the picocli command for one of {@link #NAMES}. */
    public static Object named(String name, Console console) {
        return switch (name) {
            case "up" -> new UpCommand(console);
            case "down" -> new DownCommand(console);
            case "node" -> new NodeCommand();
            case "backup" -> new BackupCommand(console);
            case "restore" -> new RestoreCommand(console);
            case "import" -> new ImportCommand(console);
            default -> throw new IllegalArgumentException(name);
        };
    }
}
