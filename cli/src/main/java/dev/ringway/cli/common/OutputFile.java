package dev.ringway.cli.common;

import dev.ringway.formats.AtomicFile;
import dev.ringway.formats.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes a file that a flag names. */
public final class OutputFile {
    private OutputFile() {}

    /**
     * Replaces the file whole, unless another flag of the command names it too: a slip must not destroy an input.
     *
     * @param flags the flag that names the file, then any others that may
     */
    public static void write(CommandSpec command, Path path, byte[] content, String... flags) {
        for (OptionSpec other : command.options()) {
            Object value = other.getValue();
            boolean namesFile = value instanceof Path
                    || (value != null && other.longestName().equals("--map"));
            if (namesFile
                    && !List.of(flags).contains(other.longestName())
                    && isSame(Path.of(String.valueOf(value)), path)) {
                throw CommandFailure.badInput(
                        flags[0] + " would overwrite " + path + ", which " + other.longestName() + " names");
            }
        }

        try {
            AtomicFile.write(path, content);
        } catch (IOException e) {
            throw InputException.of(path.toString(), e);
        }
    }

    public static boolean isSame(Path a, Path b) {
        try {
            return Files.exists(a) && Files.exists(b) && Files.isSameFile(a, b);
        } catch (IOException e) {
            throw InputException.of(b.toString(), e);
        }
    }
}
