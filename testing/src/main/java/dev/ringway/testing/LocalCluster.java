package dev.ringway.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A store of real processes, run by {@code ringway up} in a temporary folder. Nodes count from 1. */
public final class LocalCluster implements AutoCloseable {
    private static final int ROOM_TO_GROW = 3;

    private final Path folder;
    private final int nodes;
    private final int firstPort;
    private final Thread reaper = new Thread(this::remove);
    private String javaOptions = "-XX:TieredStopAtLevel=1";

    /** Makes the folder, and starts nothing. */
    public LocalCluster(int nodes) {
        this.nodes = nodes;
        firstPort = Ports.freeRun(nodes + ROOM_TO_GROW);
        folder = io(() -> Files.createTempDirectory("ringway-store"));
        Runtime.getRuntime().addShutdownHook(reaper);
    }

    /** Runs the nodes as users do. Tests leave out the optimising compiler, which would not pay back in time. */
    public LocalCluster atFullSpeed() {
        javaOptions = System.getenv().getOrDefault("RINGWAY_JAVA_OPTS", "");
        return this;
    }

    /** Starts the nodes that are down, and returns once all serve. */
    public LocalCluster up() {
        Program.run(command("up", "--nodes", "" + nodes, "--port", "" + firstPort, "--dir", folder.toString()));
        return this;
    }

    /** Stops all nodes cleanly. */
    public void down() {
        Program.run(command("down", "--dir", folder.toString()));
    }

    /** Returns what runs the launcher with these arguments. */
    public ProcessBuilder command(String... arguments) {
        List<String> command = new ArrayList<>(List.of(Checkout.path("ringway").toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("RINGWAY_JAVA_OPTS", javaOptions);
        return builder;
    }

    /** Starts one node in the foreground, from its folder, with any further flags for its JVM. */
    public Program run(int node, String... javaFlags) {
        ProcessBuilder command =
                command("node", "--config", folderOf(node).resolve("node.yml").toString());
        command.environment().put("RINGWAY_JAVA_OPTS", javaOptions + " " + String.join(" ", javaFlags));
        return Program.start(command);
    }

    /** Adds lines to the settings of a node that has been up. They hold from its next start. */
    public void configure(int node, String yaml) {
        io(() -> Files.writeString(folderOf(node).resolve("node.yml"), yaml + "\n", StandardOpenOption.APPEND));
    }

    public Path folder() {
        return folder;
    }

    public Path folderOf(int node) {
        return folder.resolve("node-" + node);
    }

    public int port(int node) {
        return firstPort + node - 1;
    }

    public RespClient client(int node) {
        return new RespClient(port(node));
    }

    /** Connects to a node's address for cluster clients. */
    public RespClient clusterClient(int node) {
        return new RespClient(io(() -> new Socket("127.1.0.1", port(node))));
    }

    /** Returns one of the figures in a node's {@code INFO}. */
    public long info(int node, String name) {
        try (RespClient client = client(node)) {
            return client.info(name);
        }
    }

    public long pid(int node) {
        return Long.parseLong(
                io(() -> Files.readString(folderOf(node).resolve("pid"))).strip());
    }

    /** Sends a signal by name, such as {@code STOP} or {@code CONT}, to some nodes at once. */
    public void signal(String name, int... some) {
        String pids = IntStream.of(some).mapToObj(node -> " " + pid(node)).reduce("", String::concat);
        Program.run(new ProcessBuilder("sh", "-c", "kill -" + name + pids));
    }

    /** Ends those of the nodes that run, as {@code kill -9} does, and waits until they have gone. */
    public void kill(int... some) {
        IntStream.of(some).forEach(node -> processOf(node).ifPresent(ProcessHandle::destroyForcibly));
        Await.until(
                "the nodes have gone",
                () -> IntStream.of(some).allMatch(node -> processOf(node).isEmpty()));
    }

    /** The id in a file may by now be another process's, so its arguments must name this folder. */
    private Optional<ProcessHandle> processOf(int node) {
        try {
            long pid = pid(node);
            // ProcessHandle gives only the start of a long command line.
            String arguments = Files.readString(Path.of("/proc/" + pid + "/cmdline"));
            return ProcessHandle.of(pid).filter(process -> arguments.contains(folder.toString()));
        } catch (IOException | UncheckedIOException e) {
            return Optional.empty();
        }
    }

    private void remove() {
        kill(IntStream.rangeClosed(1, nodes + ROOM_TO_GROW).toArray());
        io(() -> {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
            return folder;
        });
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(reaper);
        remove();
    }

    private interface Io<T> {
        T get() throws IOException;
    }

    private static <T> T io(Io<T> work) {
        try {
            return work.get();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
