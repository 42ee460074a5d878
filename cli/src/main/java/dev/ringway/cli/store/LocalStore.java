package dev.ringway.cli.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import dev.ringway.formats.map.MapFile;
import dev.ringway.store.folder.DataFolder;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The folder of a store whose nodes all run on this machine: the map, the peers' secret and a folder for each node. */
final class LocalStore {
    static final long POLL_MILLIS = 20;
    private static final String SETTINGS = "node.yml";
    // In a session of its own, so that Ctrl-C at the command that started it does not reach it. macOS has no setsid.
    private static final String DETACH =
            "trap '' HUP; command -v setsid >/dev/null && exec setsid \"$@\"; trap '' INT; exec \"$@\"";
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(10);

    @Option(names = "--dir", paramLabel = "DIR", description = "The store's folder. Default: ringway-data.")
    Path dir = Path.of("ringway-data");

    Path map() {
        return dir.resolve("map.json");
    }

    Path folderOf(String node) {
        return dir.resolve(node);
    }

    Path logOf(String node) {
        return folderOf(node).resolve("log");
    }

    Path keptMapOf(String node) {
        return DataFolder.keptMapIn(folderOf(node));
    }

    Path settingsOf(String node) {
        return folderOf(node).resolve(SETTINGS);
    }

    /** Returns the nodes that have settings or data, whether or not they are still in the map. */
    List<String> nodesOnDisk() {
        return folders(node -> Files.exists(settingsOf(node)) || DataFolder.holdsData(folderOf(node)));
    }

    /** Leaves out any folder that no node has used, such as a new mount point. */
    List<String> nodesWithData() {
        return folders(node -> DataFolder.holdsData(folderOf(node)));
    }

    private List<String> folders(Predicate<String> wanted) {
        if (!Files.isDirectory(dir)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(dir)) {
            return entries.map(folder -> String.valueOf(folder.getFileName()))
                    .filter(Resizing::isLocal)
                    .filter(wanted)
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw InputException.of(dir.toString(), e);
        }
    }

    void makeFolder() {
        try {
            DataFolder.makePrivate(dir);
        } catch (IOException e) {
            throw InputException.of(dir.toString(), e);
        }
    }

    /** Starts a node in the background. It must have its settings. */
    Process launch(String node) {
        String launcher = System.getProperty("ringway.launcher");
        if (launcher == null) {
            throw CommandFailure.failed("nodes can be started only through the ringway script");
        }
        Path settings = settingsOf(node).toAbsolutePath();
        try {
            return new ProcessBuilder("sh", "-c", DETACH, "sh", launcher, "node", "--config", settings.toString())
                    .redirectInput(new File("/dev/null"))
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(logOf(node).toFile()))
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException e) {
            throw InputException.of(folderOf(node).toString(), e);
        }
    }

    /** Returns why a node stopped, as its log last said. */
    String lastWords(String node) {
        try (Stream<String> lines = Files.lines(logOf(node), UTF_8)) {
            return lines.filter(line -> line.startsWith("ringway: "))
                    .reduce((earlier, later) -> later)
                    .map(line -> line.substring("ringway: ".length()))
                    .orElse("see " + logOf(node));
        } catch (IOException | UncheckedIOException e) {
            return "see " + logOf(node);
        }
    }

    Optional<ProcessHandle> processOf(String node) {
        return DataFolder.user(folderOf(node)).stream()
                .mapToObj(ProcessHandle::of)
                .flatMap(Optional::stream)
                .findAny();
    }

    /** Returns the last map that a node took. One that cannot be read is for the node to report when it starts. */
    Optional<ClusterMap> keptMap(String node) {
        try {
            return Optional.of(MapFile.parse(TextFile.read(keptMapOf(node))));
        } catch (InputException e) {
            return Optional.empty();
        }
    }

    /** Returns whether the last map that a node took no longer lists it. Then it holds nothing that counts. */
    boolean hasSeenItselfLeave(String node) {
        return keptMap(node).filter(map -> hasLeft(node, map)).isPresent();
    }

    /** Goes by the disk's mark, since a folder's name says nothing once someone has moved it. */
    boolean hasLeft(String node, ClusterMap map) {
        return map.roster()
                        .filter(roster -> roster.members().stream()
                                .noneMatch(member -> member.name().equals(node)))
                        .isPresent()
                && DataFolder.isSpare(folderOf(node), map);
    }

    /** Lets nodes that have left the store stop, and deletes their data. Settings and logs stay. */
    void retire(List<String> nodes) throws InterruptedException {
        // They stop by themselves, after a moment in which they redirect clients that have an old map.
        long deadline = System.nanoTime() + STOP_PATIENCE.toNanos();
        while (System.nanoTime() - deadline < 0
                && nodes.stream().anyMatch(node -> processOf(node).isPresent())) {
            Thread.sleep(POLL_MILLIS);
        }
        stop(nodes);
        nodes.stream().filter(nodesOnDisk()::contains).map(this::folderOf).forEach(DataFolder::erase);
    }

    /** Stops nodes, and kills any that takes too long. Returns the names of those that were running. */
    List<String> stop(List<String> nodes) throws InterruptedException {
        List<String> running =
                nodes.stream().filter(node -> processOf(node).isPresent()).toList();
        running.forEach(node -> processOf(node).ifPresent(ProcessHandle::destroy));
        long deadline = System.nanoTime() + STOP_PATIENCE.toNanos();
        for (String node : running) {
            while (processOf(node).isPresent()) {
                if (System.nanoTime() - deadline > 0) {
                    processOf(node).ifPresent(ProcessHandle::destroyForcibly);
                }
                Thread.sleep(POLL_MILLIS);
            }
        }
        return running;
    }
}
