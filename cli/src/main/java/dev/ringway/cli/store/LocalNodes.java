package dev.ringway.cli.store;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Console;
import dev.ringway.store.folder.DataFolder;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The processes of a local store, as one command starts and awaits them. */
final class LocalNodes {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final LocalStore store;
    private final LocalSettings settings;
    private final Map<String, Process> launched = new HashMap<>();

    LocalNodes(LocalStore store, Console console) {
        this.store = store;
        settings = new LocalSettings(store, console);
    }

    /** Writes the settings that the nodes which are down lack, and returns those nodes. None is started twice. */
    List<String> prepare(List<String> nodes) {
        // Asking who has the folder takes its lock for a moment, which must not happen to a node that is starting.
        List<String> down = nodes.stream()
                .filter(node ->
                        !launched.containsKey(node) && store.processOf(node).isEmpty())
                .toList();
        if (!down.isEmpty()) {
            settings.provide(down);
        }
        return down;
    }

    /** Starts the nodes that are down, without waiting. */
    void launch(List<String> nodes) {
        prepare(nodes).forEach(node -> launched.put(node, store.launch(node)));
    }

    /** Starts the nodes that are down, and returns each one's process id once all serve. */
    Map<String, Long> serve(List<String> nodes) throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            launch(nodes);
            Map<String, Long> ready = new LinkedHashMap<>();
            nodes.forEach(node -> readyProcess(node).ifPresent(pid -> ready.put(node, pid)));
            Optional<String> awaited =
                    nodes.stream().filter(node -> !ready.containsKey(node)).findFirst();
            if (awaited.isEmpty()) {
                return ready;
            }
            if (System.nanoTime() - deadline > 0) {
                throw CommandFailure.failed(awaited.get() + " does not serve yet; see " + store.logOf(awaited.get()));
            }
            Thread.sleep(LocalStore.POLL_MILLIS);
        }
    }

    private Optional<Long> readyProcess(String node) {
        Process own = launched.get(node);
        if (own != null && !own.isAlive()) {
            throw CommandFailure.failed(node + " stopped: " + store.lastWords(node));
        }
        Optional<ProcessHandle> process = own == null ? store.processOf(node) : Optional.of(own.toHandle());
        return process.map(ProcessHandle::pid).filter(pid -> DataFolder.isReady(store.folderOf(node), pid));
    }
}
