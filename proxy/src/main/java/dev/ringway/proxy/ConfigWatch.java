package dev.ringway.proxy;

import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import dev.ringway.proxy.server.Surroundings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps passing on the text of the config file, so that a swapped link counts too. It waits until two looks agree: half
 * a list of servers is a valid config.
 */
final class ConfigWatch {
    private static final long LOOK_MILLIS = 200;

    private final Path path;
    private final Surroundings surroundings;
    private final Consumer<TextFile> settled;
    private @Nullable TextFile seen;

    ConfigWatch(Path path, Surroundings surroundings, Consumer<TextFile> settled) {
        this.path = path;
        this.surroundings = surroundings;
        this.settled = settled;
    }

    /** Goes on until the proxy stops. A pipe can be read only once, so it is not watched. */
    void start() {
        if (Files.isRegularFile(path)) {
            surroundings.later(LOOK_MILLIS, this::look);
        }
    }

    private void look() {
        try {
            TextFile now = TextFile.read(path);
            if (now.equals(seen)) {
                settled.accept(now);
            }
            seen = now;
        } catch (InputException e) {
            seen = null; // An editor may be replacing it.
        } finally {
            surroundings.later(LOOK_MILLIS, this::look);
        }
    }
}
