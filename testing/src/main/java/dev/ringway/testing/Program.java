package dev.ringway.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A child process whose output goes to a file. Closing it, or the end of this JVM, kills it and its descendants. */
public final class Program implements AutoCloseable {
    private static final long PATIENCE_MINUTES = 10;

    private final List<String> command;
    private final Process process;
    private final Path log;
    private final Thread reaper = new Thread(this::kill);

    private Program(ProcessBuilder builder) throws IOException {
        command = builder.command();
        log = Files.createTempFile("ringway-program", ".log");
        builder.environment().merge("PATH", "/usr/sbin", (path, more) -> path + ":" + more);
        if (builder.redirectOutput().equals(ProcessBuilder.Redirect.PIPE)) {
            builder.redirectOutput(log.toFile()).redirectErrorStream(true);
        } else {
            builder.redirectError(log.toFile());
        }
        // Through env, as Java would not search the child's own PATH.
        builder.command(new ArrayList<>(command)).command().add(0, "/usr/bin/env");
        process = builder.start();
        builder.command(command);
        Runtime.getRuntime().addShutdownHook(reaper);
    }

    public static Program start(ProcessBuilder builder) {
        try {
            return new Program(builder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Program start(Path folder, String... command) {
        return start(new ProcessBuilder(command).directory(folder.toFile()));
    }

    /** Runs a command to its end and returns its output. Any status but 0 is an error. */
    public static String run(ProcessBuilder builder) {
        try (Program program = start(builder)) {
            int status = program.awaitExit();
            if (status != 0) {
                throw new AssertionError(program.command + " ended with " + status + ":\n" + program.output());
            }
            return program.output();
        }
    }

    public static String run(Path folder, String... command) {
        return run(new ProcessBuilder(command).directory(folder.toFile()));
    }

    /** Returns once it accepts connections on a loopback port. */
    public Program awaitPort(int port) {
        Await.until(command + " listens on " + port, () -> {
            requireAlive();
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                return socket.isConnected();
            }
        });
        return this;
    }

    /** Returns once it has printed {@code text}. */
    public Program awaitOutput(String text) {
        Await.until(command + " prints " + text, () -> {
            boolean wasAlive = process.isAlive();
            boolean printed = output().contains(text);
            if (!printed && !wasAlive) {
                requireAlive();
            }
            return printed;
        });
        return this;
    }

    private void requireAlive() {
        if (!process.isAlive()) {
            throw new AssertionError(command + " ended with " + process.exitValue() + ":\n" + output());
        }
    }

    public int awaitExit() {
        return process.onExit()
                .orTimeout(PATIENCE_MINUTES, TimeUnit.MINUTES)
                .join()
                .exitValue();
    }

    /** Returns standard output and standard error so far. */
    public String output() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Process process() {
        return process;
    }

    /** Sends a signal by name, such as {@code STOP}, {@code CONT} or {@code HUP}. */
    public void signal(String name) {
        run(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()));
    }

    /** Ends it as {@code kill -9} does. Its output stays readable. */
    public void kill() {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        awaitExit();
    }

    @Override
    public void close() {
        kill();
        Runtime.getRuntime().removeShutdownHook(reaper);
        try {
            Files.deleteIfExists(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
