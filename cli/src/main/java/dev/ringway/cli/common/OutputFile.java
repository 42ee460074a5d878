package dev.ringway.cli.common;

import dev.ringway.formats.AtomicFile;
import dev.ringway.formats.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes a file that a flag names. */
public final class OutputFile {
    private OutputFile() {}

    /** Replaces the file whole, unless another flag of the command names it too: a slip must not destroy an input. */
    public static void write(CommandSpec command, String flag, Path path, byte[] content) {
        for (OptionSpec other : command.options()) {
            if (!other.longestName().equals(flag) && other.getValue() instanceof Path named && isSame(named, path)) {
                throw CommandFailure.badInput(
                        flag + " would overwrite " + path + ", which " + other.longestName() + " names");
            }
        }
        replace(path, content);
    }

    public static void replace(Path path, byte[] content) {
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
