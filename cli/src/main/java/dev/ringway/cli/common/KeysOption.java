package dev.ringway.cli.common;

import dev.ringway.formats.InputException;
import dev.ringway.formats.keys.KeysFile;
import dev.ringway.ownership.KeyConsumer;
import dev.ringway.placement.PlacementException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that names the user's own keys. */
public final class KeysOption {
    @Option(
            names = "--keys",
            paramLabel = "FILE",
            description = "Your keys, one a line, each optionally with a tab and a weight. - is standard input.")
    @Nullable
    Path path;

    public boolean isGiven() {
        return path != null;
    }

    /** Runs a measurement that streams the keys once, and blames the file if it has none to measure. */
    public <T> T measure(Console console, Function<Consumer<KeyConsumer>, T> measurement) {
        try {
            return measurement.apply(consumer -> stream(console, consumer, () -> {}));
        } catch (PlacementException e) {
            throw new InputException(name(), String.valueOf(e.getMessage()));
        }
    }

    /** Gives each key to {@code consumer}, and runs {@code beforeWaiting} whenever more must be read. */
    public void stream(Console console, KeyConsumer consumer, Runnable beforeWaiting) {
        if (path == null) {
            return;
        }
        try (InputStream in = isStandardInput() ? console.in() : Files.newInputStream(path);
                Progress progress = new Progress(
                        console, "Keys", !isStandardInput() && Files.isRegularFile(path) ? Files.size(path) : -1)) {
            KeysFile.read(name(), in, consumer, bytes -> {
                        beforeWaiting.run();
                        progress.reach(bytes);
                    })
                    .ifPresent(console::warn);
        } catch (IOException e) {
            throw InputException.of(name(), e);
        }
    }

    private boolean isStandardInput() {
        return String.valueOf(path).equals("-");
    }

    private String name() {
        return isStandardInput() ? "standard input" : String.valueOf(path);
    }
}
