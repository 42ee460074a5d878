package dev.ringway.cli.store;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Console;
import dev.ringway.cli.common.Homes;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.home.Home;
import dev.ringway.net.transport.Address;
import dev.ringway.placement.Node;
import dev.ringway.placement.Topology;
import dev.ringway.plan.Planner;
import dev.ringway.store.folder.DataFolder;
import dev.ringway.store.folder.NodeFailure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "up",
        description = "Start a store on this machine, or restart its nodes that are down.",
        footer = {"", "Then:  redis-cli -p 7001 set greeting hello"})
final class UpCommand implements Callable<Integer> {
    private static final int USUAL_NODES = 3;
    private static final int MOST_NODES = 32;
    private static final int USUAL_PORT = 7001;
    private static final int LAST_PORT = 65_535;
    private static final int COPIES = 3;
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Console console;

    @Option(names = "--nodes", paramLabel = "N", description = "How many nodes. Default: 3, or as many as there are.")
    @Nullable
    Integer nodes;

    @Option(names = "--port", paramLabel = "PORT", description = "The first node's port. Default: 7001.")
    @Nullable
    Integer port;

    @Mixin
    LocalStore store = new LocalStore();

    UpCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws InterruptedException {
        ClusterMap map = Files.exists(store.map()) ? existingMap() : newMap();
        List<Node> all = map.placement().topology().nodes();
        try {
            Map<String, Long> pids = startAll(all);
            for (Node node : all) {
                console.print(node.name() + "  " + node.address() + "  pid " + pids.get(node.name()) + "\n");
            }
        } catch (NodeFailure e) {
            throw CommandFailure.failed(String.valueOf(e.getMessage()));
        }
        console.say("The store is up, in " + store.dir + ". Try: redis-cli -p " + firstPort(map));
        return 0;
    }

    private ClusterMap newMap() {
        int count = nodes == null ? USUAL_NODES : nodes;
        int first = port == null ? USUAL_PORT : port;
        if (count < 1 || count > MOST_NODES) {
            throw CommandFailure.badInput("--nodes must be from 1 to " + MOST_NODES);
        }
        if (first < 1 || first > LAST_PORT - count + 1) {
            throw CommandFailure.badInput("--port must be from 1 to " + (LAST_PORT - count + 1));
        }
        // Before the map fixes the ports for good.
        IntStream.range(first, first + count).forEach(UpCommand::requireFree);
        LocalStore.makeFolder(store.dir);
        if (!store.nodesOnDisk().isEmpty()) {
            throw CommandFailure.failed(
                    store.map() + " is missing, but nodes have data there; put it back, as a copy of "
                            + store.folderOf(store.nodesOnDisk().get(0)).resolve("last-map.json"));
        }
        if (count < COPIES) {
            console.warn("with fewer than " + COPIES + " nodes, the store stops when one fails");
        }
        List<Node> topology = IntStream.range(0, count)
                .mapToObj(index -> Node.of("node-" + (index + 1))
                        .withAddress(Address.loopback(first + index).toString()))
                .toList();
        return Homes.reporting(() -> {
            try (Home home = Home.open(store.map().toString())) {
                return new Cluster(home).init(Planner.table(Topology.of(topology), Math.min(COPIES, count)));
            }
        });
    }

    private static void requireFree(int port) {
        try {
            new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
        } catch (IOException e) {
            throw CommandFailure.failed(
                    "cannot listen on port " + port + ": " + e.getMessage() + "; choose others with --port");
        }
    }

    private ClusterMap existingMap() {
        ClusterMap map = new Homes().read(store.map().toString());
        Topology topology = map.placement().topology();
        if (!topology.nodes().stream().allMatch(node -> node.name().matches("node-\\d+"))) {
            throw CommandFailure.badInput(store.map() + " was not made by 'ringway up'; choose another --dir");
        }
        if (port != null && port != firstPort(map)) {
            throw CommandFailure.badInput(
                    "the store in " + store.dir + " has its ports from " + firstPort(map) + " on; leave out --port");
        }
        if (nodes != null && nodes != topology.size()) {
            throw CommandFailure.badInput(
                    "the store in " + store.dir + " has " + topology.size() + " nodes; leave out --nodes");
        }
        return map;
    }

    private static int firstPort(ClusterMap map) {
        return map.placement().topology().nodes().stream()
                .mapToInt(node -> Address.parse(node.address()).port())
                .min()
                .orElseThrow();
    }

    /** Starts the nodes that are down, and returns each one's process id once all serve. */
    private Map<String, Long> startAll(List<Node> all) throws InterruptedException {
        Map<String, Process> launched = new HashMap<>();
        Map<String, Long> ready = new HashMap<>();
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            for (Node node : all) {
                readyProcess(node.name(), launched).ifPresent(pid -> ready.put(node.name(), pid));
            }
            Optional<Node> awaited =
                    all.stream().filter(node -> !ready.containsKey(node.name())).findFirst();
            if (awaited.isEmpty()) {
                return ready;
            }
            if (System.nanoTime() - deadline > 0) {
                throw CommandFailure.failed(awaited.get() + " does not serve yet; see "
                        + store.logOf(awaited.get().name()));
            }
            Thread.sleep(LocalStore.POLL_MILLIS);
        }
    }

    private Optional<Long> readyProcess(String node, Map<String, Process> launched) {
        // Asking who has the folder takes its lock for a moment, which must not happen to a node that is starting.
        Process own = launched.get(node);
        if (own != null && !own.isAlive()) {
            throw CommandFailure.failed(node + " stopped: " + store.lastWords(node));
        }
        Optional<ProcessHandle> process = own == null ? store.processOf(node) : Optional.of(own.toHandle());
        if (process.isEmpty()) {
            launched.put(node, store.launch(node));
        }
        return process.map(ProcessHandle::pid).filter(pid -> DataFolder.isReady(store.folderOf(node), pid));
    }
}
