package dev.ringway.proxy;

import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import dev.ringway.proxy.server.Surroundings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps passing on the text of the config file, so that a swapped link counts too. It waits until two looks agree: half
 * a list of servers is a valid config. Thread-safe.
 */
final class ConfigWatch {
    private static final long LOOK_MILLIS = 200;
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(700);
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Path path;
    private final Surroundings surroundings;
    private final Consumer<TextFile> settled;
    private final Runnable caughtUp;
    private @Nullable TextFile seen;
    private volatile boolean watching;
    private volatile long lookedAt;
    private volatile long missedAt;

    /** {@code caughtUp} runs after the first text that follows a pause of the process, before requests go on. */
    ConfigWatch(Path path, Surroundings surroundings, Consumer<TextFile> settled, Runnable caughtUp) {
        this.path = path;
        this.surroundings = surroundings;
        this.settled = settled;
        this.caughtUp = caughtUp;
    }

    /** Goes on until the proxy stops. A pipe can be read only once, so it is not watched. */
    void start() {
        if (Files.isRegularFile(path)) {
            lookedAt = System.nanoTime();
            missedAt = lookedAt;
            watching = true;
            surroundings.later(LOOK_MILLIS, this::look);
        }
    }

    /** Returns whether other proxies may have acted on a change that this one has not seen. That never lasts long. */
    boolean isBehind() {
        long now = System.nanoTime();
        if (!watching || now - lookedAt < PAUSE_NANOS) {
            return false;
        }
        if (missedAt - lookedAt <= 0) {
            missedAt = now;
        }
        return now - missedAt < PATIENCE_NANOS;
    }

    private void look() {
        boolean paused = System.nanoTime() - lookedAt >= PAUSE_NANOS;
        boolean passed = false;
        try {
            TextFile now = TextFile.read(path);
            if (now.equals(seen)) {
                watching = paused; // A reload may take seconds, which is no pause.
                settled.accept(now);
                passed = true;
            }
            seen = now;
        } catch (InputException e) {
            seen = null; // An editor may be replacing it.
        } finally {
            if (paused && passed) {
                caughtUp.run();
            }
            if (passed || !paused) {
                lookedAt = System.nanoTime();
            }
            watching = true;
            surroundings.later(LOOK_MILLIS, this::look);
        }
    }
}
