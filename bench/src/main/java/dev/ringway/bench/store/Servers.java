package dev.ringway.bench.store;

import dev.ringway.testing.Program;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A peer's processes, each in a temporary folder on the same disk as ours. */
final class Servers implements AutoCloseable {
    private final Path root;
    private final List<Program> programs = new ArrayList<>();

    Servers() {
        try {
            root = Files.createTempDirectory("ringway-peer");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts a command, whose words are parted by spaces, in a new folder with one file of settings. */
    Program start(String command, String settingsName, String settings, String... moreWords) {
        try {
            Path folder = Files.createDirectory(root.resolve("node-" + programs.size()));
            Files.writeString(folder.resolve(settingsName), settings);
            List<String> words = new ArrayList<>(List.of(command.split(" ")));
            words.addAll(List.of(moreWords));
            Program program = Program.start(new ProcessBuilder(words).directory(folder.toFile()));
            programs.add(program);
            return program;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<Program> all() {
        return programs;
    }

    List<Long> pids() {
        return programs.stream().map(program -> program.process().pid()).toList();
    }

    @Override
    public void close() {
        programs.forEach(Program::close);
        Program.run(new ProcessBuilder("rm", "-rf", root.toString()));
    }
}
