package dev.ringway.storetests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Await;
import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A store whose node 1 has its data on a small real volume. All settings are the defaults. */
final class SmallStore implements AutoCloseable {
    static final int VOLUME_MIB = 48;
    static final Duration PROMISED = Duration.ofMinutes(2);
    static final int BATCH_BYTES = 500_000;

    private final List<Program> programs = new ArrayList<>();
    final LocalCluster cluster;
    final SmallVolume volume;
    Program first;
    int valueBytes;
    private final int nodes;
    private int nextKey;
    List<Object> lifetime = List.of();

    SmallStore(int nodes) {
        this.nodes = nodes;
        cluster = new LocalCluster(nodes);
        volume = new SmallVolume(cluster.folder().resolve("data-1"), VOLUME_MIB);
    }

    void start() throws IOException {
        Path servers = Files.writeString(
                cluster.folder().resolve("servers.csv"),
                IntStream.rangeClosed(1, nodes)
                        .mapToObj(node -> "node-" + node + ",127.0.0.1:" + cluster.port(node) + "\n")
                        .collect(Collectors.joining("", "name,address\n", "")));
        changeMap("init", "--servers", servers.toString(), "--algorithm", "slots", "--replicas", "" + nodes);
        for (int node = 1; node <= nodes; node++) {
            launch(node);
        }
        programs.forEach(node -> node.awaitOutput("is ready"));
    }

    void changeMap(String... arguments) {
        ProcessBuilder command = cluster.command("cluster");
        command.command().addAll(List.of(arguments));
        command.command().addAll(List.of("--map", cluster.folder() + "/map.json"));
        Program.run(command);
    }

    Program launch(int node, String... javaFlags) throws IOException {
        Path settings = Files.writeString(
                cluster.folder().resolve(node + ".yml"),
                "name: node-" + node + "\nmap: map.json\ndata: data-" + node + "\n");
        ProcessBuilder command = cluster.command("node", "--config", settings.toString());
        command.environment().merge("RINGWAY_JAVA_OPTS", " " + String.join(" ", javaFlags), String::concat);
        Program program = Program.start(volume.enter(command));
        programs.add(program);
        first = node == 1 ? program : first;
        return program;
    }

    @Override
    public void close() {
        programs.forEach(Program::close);
        volume.close();
        cluster.close();
    }

    private String value(int key) {
        byte[] bytes = new byte[valueBytes * 3 / 4];
        new SplittableRandom(key).nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }

    List<Object> each(List<Integer> keys, IntFunction<List<?>> command) {
        int batch = Math.min(2000, Math.max(1, BATCH_BYTES / valueBytes));
        List<Object> replies = new ArrayList<>();
        try (RespClient client = cluster.client(1)) {
            for (int from = 0; from < keys.size(); from += batch) {
                replies.addAll(client.pipeline(keys.subList(from, Math.min(keys.size(), from + batch)).stream()
                        .<List<?>>map(command::apply)
                        .toList()));
            }
        }
        return replies;
    }

    List<Integer> write(int bytes) {
        // Spares a full store the values that it would refuse.
        if (call("set", "probe", 1).contains("is full")) {
            return List.of();
        }
        int from = nextKey;
        nextKey += bytes / valueBytes;
        List<Integer> keys = IntStream.range(from, nextKey).boxed().toList();
        List<?> replies = each(
                keys,
                key -> Stream.concat(Stream.of("set", key, value(key)), lifetime.stream())
                        .toList());
        assertThat(replies)
                .allMatch(reply -> reply.equals("OK") || reply.toString().contains("is full"));
        return keys.stream().filter(key -> replies.get(key - from).equals("OK")).toList();
    }

    /** Returns the keys that were acknowledged before the store held as much as it can. */
    List<Integer> fill(int size) {
        valueBytes = size;
        List<Integer> stored = new ArrayList<>();
        Await.until("the disk is full", PROMISED, () -> {
            List<Integer> more = write(BATCH_BYTES);
            stored.addAll(more);
            // Until then, values are refused only while the log and old values are compacted away.
            return more.isEmpty() && (long) stored.size() * (size + 30) > (VOLUME_MIB << 20) * 0.5;
        });
        return stored;
    }

    void delete(List<Integer> keys) {
        assertThat(each(keys, key -> List.of("del", key))).containsOnly(1L);
    }

    void assertKept(List<Integer> keys) {
        List<?> found = each(keys, key -> List.of("get", key));
        assertThat(IntStream.range(0, keys.size())
                        .filter(at -> !value(keys.get(at)).equals(found.get(at))))
                .as("the keys that are lost or wrong")
                .isEmpty();
    }

    String call(Object... command) {
        try (RespClient client = cluster.client(1)) {
            return client.text(command);
        }
    }

    /** Waits until values are taken, and the node's files are down to this share of the volume. */
    void awaitRoom(double share) {
        long began = System.nanoTime();
        Await.until("the room has come back", PROMISED, () -> {
            long used = (VOLUME_MIB << 20) - volume.free() - bytesOf("ballast") - bytesOf("filler");
            return used < share * (VOLUME_MIB << 20) && call("set", "probe", 1).equals("OK");
        });
        System.out.printf("Values of %d bytes: room after %.1f s%n", valueBytes, (System.nanoTime() - began) / 1e9);
    }

    long bytesOf(String file) {
        return volume.path().resolve(file).toFile().length();
    }
}
