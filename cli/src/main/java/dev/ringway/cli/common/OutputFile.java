package dev.ringway.cli.common;

import dev.ringway.formats.InputException;
import dev.ringway.formats.internal.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A file that a flag names for a result. A slip must not destroy an input, so no other argument may name it too. */
public final class OutputFile {
    // The labels in the help of arguments that may be paths, though their type is text.
    private static final Set<String> PATH_LABELS = Set.of("FILE", "PEM", "WHERE");

    private final Path path;

    private OutputFile(Path path) {
        this.path = path;
    }

    /**
     * Returns the file of a flag, if that was given. Throws a {@link CommandFailure} if another argument names it.
     *
     * @param replaceable the flags whose file it may take the place of
     */
    public static Optional<OutputFile> of(CommandSpec command, String flag, String... replaceable) {
        Path path = command.findOption(flag).getValue();
        if (path == null) {
            return Optional.empty();
        }
        for (ArgSpec other : command.args()) {
            String name = other instanceof OptionSpec option ? option.longestName() : other.paramLabel();
            Object value = other.getValue();
            boolean namesFile =
                    value instanceof Path || (value instanceof String && PATH_LABELS.contains(other.paramLabel()));
            if (namesFile
                    && !name.equals(flag)
                    && !List.of(replaceable).contains(name)
                    && isSame(Path.of(String.valueOf(value)), path)) {
                throw CommandFailure.badInput(flag + " would overwrite " + path + ", which " + name + " names");
            }
        }
        return Optional.of(new OutputFile(path));
    }

    /** Replaces the file whole. */
    public void write(byte[] content) {
        try {
            AtomicFile.write(path, content);
        } catch (IOException e) {
            throw InputException.of(path.toString(), e);
        }
    }

    // Files that are yet to be made are the same if their names and their folders are.
    private static boolean isSame(Path a, Path b) {
        try {
            if (Files.exists(a) && Files.exists(b)) {
                return Files.isSameFile(a, b);
            }
            Path aFolder = a.toAbsolutePath().getParent();
            Path bFolder = b.toAbsolutePath().getParent();
            return aFolder != null
                    && bFolder != null
                    && a.getFileName().equals(b.getFileName())
                    && isSame(aFolder, bFolder);
        } catch (IOException e) {
            throw InputException.of(b.toString(), e);
        }
    }
}
