package dev.ringway.cli.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.formats.InputException;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;

/** What init scripts ask of twemproxy: a log file, a pid file, and going into the background. */
final class Daemon {
    private static final String DETACHED = "RINGWAY_DETACHED";
    private static final String READY = "ready";
    private static final int USUAL_VERBOSITY = 5;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Add the log to this file, and open it again on SIGHUP. Default: standard error")
    @Nullable
    Path log;

    @Option(
            names = {"-v", "--verbose"},
            paramLabel = "N",
            description = "0 to 3 logs errors, 4 warnings, 5 and 6 events, and more logs details. Default: 5")
    int verbosity = USUAL_VERBOSITY;

    @Option(
            names = {"-p", "--pid-file"},
            paramLabel = "FILE",
            description = "Keep the process id here while the proxy runs.")
    @Nullable
    Path pidFile;

    @Option(
            names = {"-d", "--daemonize"},
            description = "Go into the background once the pools listen.")
    boolean background;

    private @Nullable PrintStream openLog;
    private boolean announced;

    boolean mustDetach() {
        return background && System.getenv(DETACHED) == null;
    }

    /** Runs the same command again, and returns once that process serves. */
    void detach(List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(System.getProperty("ringway.launcher", "ringway")));
        command.addAll(arguments);
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectInput(new File("/dev/null")).redirectErrorStream(true);
        builder.environment().put(DETACHED, "1");
        try {
            Process child = builder.start();
            BufferedReader output = child.inputReader(UTF_8);
            String last = "it ended without a word";
            for (String line = output.readLine(); !READY.equals(line); line = output.readLine()) {
                if (line == null) {
                    String cause = last.replaceFirst("^ringway: ", "");
                    throw child.onExit().join().exitValue() == CommandFailure.BAD_INPUT
                            ? CommandFailure.badInput(cause)
                            : CommandFailure.failed(cause);
                }
                last = line;
            }
        } catch (IOException e) {
            throw CommandFailure.failed("cannot go into the background: " + e.getMessage());
        }
    }

    /** Call it before anything logs, and again to let go of a file that has been rotated. */
    synchronized void openLog() {
        String level = verbosity < 4 ? "error" : verbosity == 4 ? "warn" : verbosity <= 6 ? "info" : "debug";
        System.setProperty("org.slf4j.simpleLogger.log.dev.ringway", level);
        if (log == null) {
            return;
        }
        try {
            OutputStream file = Files.newOutputStream(log, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            PrintStream earlier = openLog;
            openLog = new PrintStream(file, true, UTF_8);
            System.setErr(openLog);
            if (earlier != null) {
                earlier.close();
            }
        } catch (IOException e) {
            if (openLog == null) {
                throw InputException.of(log.toString(), e);
            }
            log(InputException.of(log.toString(), e).getMessage() + "; the log stays where it was");
        }
    }

    void log(String line) {
        LoggerFactory.getLogger(Daemon.class).info(line);
    }

    /** Says that the proxy serves. */
    void announce() {
        if (pidFile != null) {
            try {
                Files.writeString(pidFile, Long.toString(ProcessHandle.current().pid()));
                announced = true;
            } catch (IOException e) {
                throw InputException.of(pidFile.toString(), e);
            }
        }
        if (background) {
            System.out.println(READY);
        }
    }

    void withdraw() {
        if (announced && pidFile != null && !pidFile.toFile().delete()) {
            log("cannot delete " + pidFile);
        }
    }
}
