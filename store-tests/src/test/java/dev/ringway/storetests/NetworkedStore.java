package dev.ringway.storetests;

import dev.ringway.testing.Await;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;

/** A store as it is deployed: a node on each host of a network, with a password, and the map in etcd on the hub. */
final class NetworkedStore implements AutoCloseable {
    static final int NODES = 5;
    static final int ETCD_PORT = 2379;
    static final List<Integer> ALL = IntStream.rangeClosed(1, NODES).boxed().toList();

    private static final int PORT = 7001;
    private static final int CONNECT_MILLIS = 2000;
    private static final String ETCD = Network.address(Network.HUB) + ":" + ETCD_PORT;
    private static final String MAP = "etcd://" + ETCD + "/ringway";

    private final Path folder;
    private final Network network;
    private final String password = UUID.randomUUID().toString();
    private final String secret = UUID.randomUUID().toString();
    private final Map<Integer, Program> nodes = new HashMap<>();
    private final int[] disks = new int[NODES + 1];
    private Program etcd;

    /** Starts etcd and makes the map. */
    NetworkedStore(Path folder, Network network) throws IOException {
        this.folder = folder;
        this.network = network;
        etcd = startEtcd();
        List<String> servers = IntStream.rangeClosed(0, NODES)
                .mapToObj(node -> node == 0 ? "name,address" : name(node) + "," + address(node))
                .toList();
        Path file = Files.write(folder.resolve("servers.csv"), servers);
        cluster("init", "--servers", file.toString(), "--algorithm", "slots", "--replicas", "3");
    }

    private Program startEtcd() {
        ProcessBuilder command = new ProcessBuilder(
                "etcd",
                "--data-dir=" + folder.resolve("etcd"),
                "--listen-client-urls=http://" + ETCD,
                "--advertise-client-urls=http://" + ETCD);
        command.environment().keySet().removeIf(name -> name.startsWith("ETCD_"));
        return Program.start(command).awaitOutput("ready to serve client requests");
    }

    static String name(int node) {
        return "node-" + node;
    }

    static String address(int node) {
        return Network.address(node) + ":" + PORT;
    }

    /** Starts the nodes that are not running, without waiting. */
    void start(List<Integer> some) throws IOException {
        for (int node : some) {
            if (!nodes.containsKey(node)) {
                Path settings = Files.write(
                        folder.resolve(name(node) + ".yml"),
                        List.of(
                                "name: " + name(node),
                                "map: " + MAP,
                                "data: " + name(node) + "-disk-" + disks[node],
                                "password: " + password,
                                "secret: " + secret));
                ProcessBuilder command = ringway("node", "--config", settings.toString())
                        .redirectErrorStream(true)
                        .redirectOutput(ProcessBuilder.Redirect.appendTo(
                                folder.resolve(name(node) + ".log").toFile()));
                nodes.put(node, Program.start(network.on(node, command)));
            }
        }
    }

    /** Returns once every node answers, and hears a quorum of each of its slots. None may have stopped by itself. */
    void awaitWhole() {
        nodes.forEach((node, program) -> Await.until(name(node) + " hears its peers", () -> {
            if (!program.process().isAlive()) {
                throw new AssertionError(name(node) + " has stopped; its log is in " + folder);
            }
            try (RespClient client = client(node)) {
                return client.text("info", "ringway").contains("slots_without_quorum:0");
            }
        }));
    }

    /** Returns the sum of one of the figures in the nodes' {@code INFO}. */
    long total(String figure) {
        return ALL.stream()
                .mapToLong(node -> {
                    try (RespClient client = client(node)) {
                        return client.info(figure);
                    }
                })
                .sum();
    }

    void kill(List<Integer> some) {
        List<Program> doomed =
                some.stream().map(nodes::remove).filter(Objects::nonNull).toList();
        doomed.forEach(program -> program.process().destroyForcibly());
        doomed.forEach(Program::close);
    }

    /** Kills a node, and gives it an empty disk for its next start. */
    void wipe(int node) {
        kill(List.of(node));
        disks[node]++;
    }

    void signal(String name, int node) {
        Objects.requireNonNull(nodes.get(node)).signal(name);
    }

    void killEtcd() {
        etcd.close();
    }

    void restartEtcd() {
        etcd = startEtcd();
    }

    RespClient client(int node) {
        Socket socket = new Socket();
        try {
            socket.connect(new InetSocketAddress(Network.address(node), PORT), CONNECT_MILLIS);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        RespClient client = new RespClient(socket);
        client.call("auth", password);
        return client;
    }

    /** Runs {@code ringway cluster}, which must succeed. */
    String cluster(String... arguments) {
        return Program.run(clusterCommand(arguments));
    }

    ProcessBuilder clusterCommand(String... arguments) {
        ProcessBuilder command = ringway("cluster", "--map", MAP);
        command.command().addAll(List.of(arguments));
        return command;
    }

    private static ProcessBuilder ringway(String... arguments) {
        ProcessBuilder command = new ProcessBuilder(Checkout.path("ringway").toString());
        command.command().addAll(List.of(arguments));
        // No process lives long enough for the optimising compiler to pay back.
        command.environment().putIfAbsent("RINGWAY_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        return command;
    }

    @Override
    public void close() {
        kill(ALL);
        etcd.close();
    }
}
