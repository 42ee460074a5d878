package dev.ringway.storetests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Await;
import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Node 1 has its data on a small real volume, and all settings are the defaults. */
class FullDiskTest {
    private static final int VOLUME_MIB = 48;
    private static final Duration PROMISED = Duration.ofMinutes(2);
    private static final int BATCH_BYTES = 500_000;
    private static final int DELETES = 1000;
    private static final String WAITS = "starts again as soon as there is room";

    private final List<Program> programs = new ArrayList<>();
    private LocalCluster cluster;
    private SmallVolume volume;
    private Program first;
    private int valueBytes;
    private int nextKey;
    private List<Object> lifetime = List.of();

    private void start(int nodes) throws IOException {
        cluster = new LocalCluster(nodes);
        volume = new SmallVolume(cluster.folder().resolve("data-1"), VOLUME_MIB);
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

    private void changeMap(String... arguments) {
        ProcessBuilder command = cluster.command("cluster");
        command.command().addAll(List.of(arguments));
        command.command().addAll(List.of("--map", cluster.folder() + "/map.json"));
        Program.run(command);
    }

    private Program launch(int node) throws IOException {
        Path settings = Files.writeString(
                cluster.folder().resolve(node + ".yml"),
                "name: node-" + node + "\nmap: map.json\ndata: data-" + node + "\n");
        Program program = Program.start(volume.enter(cluster.command("node", "--config", settings.toString())));
        programs.add(program);
        first = node == 1 ? program : first;
        return program;
    }

    @AfterEach
    void stop() {
        programs.forEach(Program::close);
        volume.close();
        cluster.close();
    }

    private String value(int key) {
        byte[] bytes = new byte[valueBytes * 3 / 4];
        new SplittableRandom(key).nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }

    private List<Object> each(List<Integer> keys, IntFunction<List<?>> command) {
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

    private List<Integer> write(int bytes) {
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
    private List<Integer> fill(int size) {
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

    private static List<Integer> half(List<Integer> keys, int parity) {
        return keys.stream().filter(key -> key % 2 == parity).toList();
    }

    private void delete(List<Integer> keys) {
        assertThat(each(keys, key -> List.of("del", key))).containsOnly(1L);
    }

    private void assertKept(List<Integer> keys) {
        List<?> found = each(keys, key -> List.of("get", key));
        assertThat(IntStream.range(0, keys.size())
                        .filter(at -> !value(keys.get(at)).equals(found.get(at))))
                .as("the keys that are lost or wrong")
                .isEmpty();
    }

    private String call(Object... command) {
        try (RespClient client = cluster.client(1)) {
            return client.text(command);
        }
    }

    /** Waits until values are taken, and the node's files are down to this share of the volume. */
    private void awaitRoom(double share) {
        long began = System.nanoTime();
        Await.until("the room has come back", PROMISED, () -> {
            long used = (VOLUME_MIB << 20) - volume.free() - bytesOf("ballast") - bytesOf("filler");
            return used < share * (VOLUME_MIB << 20) && call("set", "probe", 1).equals("OK");
        });
        System.out.printf("Values of %d bytes: room after %.1f s%n", valueBytes, (System.nanoTime() - began) / 1e9);
    }

    private long bytesOf(String file) {
        return volume.path().resolve(file).toFile().length();
    }

    @Test
    void deletesAndExpiryBringTheRoomBack() throws IOException {
        start(1);
        assertThat(PosixFilePermissions.toString(
                        Files.getPosixFilePermissions(volume.path().resolve("rocksdb"))))
                .isEqualTo("rwx------");
        for (int size : List.of(500_000, 12_000, 100)) {
            List<Integer> keys = fill(size);
            delete(half(keys, 0));
            if (size == 12_000) {
                first.kill();
                launch(1).awaitOutput("is ready");
            }
            awaitRoom(0.55);
            assertKept(half(keys, 1));
            assertThat(call("flushall")).isEqualTo("OK");
        }
        lifetime = List.of("px", 5000);
        valueBytes = 2000;
        List<Integer> taken = new ArrayList<>();
        Await.until("it has taken more than the volume can hold at once", PROMISED, () -> {
            taken.addAll(write(BATCH_BYTES));
            return taken.size() * valueBytes > 0.8 * (VOLUME_MIB << 20);
        });
        assertThat(first.output()).doesNotContain("Exception");
    }

    @Test
    void anotherProgramFillsTheVolumeToTheLastByte() throws IOException {
        start(1);
        valueBytes = 100_000;
        List<Integer> large = write(20 << 20);
        Await.until("it has its ballast", () -> bytesOf("ballast") >= 7 << 20);

        // While it runs. Reads go on, and deletes make room.
        volume.fill();
        Await.until("values are refused", () -> call("set", "probe", 1).contains("is full"));
        assertKept(large);
        delete(large);
        awaitRoom(0.2);

        // While it is stopped. The ballast gives it room to start.
        volume.deleteFiller();
        first.kill();
        launch(1).awaitOutput("is ready");
        valueBytes = 100;
        List<Integer> keys = write(8 << 20);
        Await.until("it has its ballast", () -> bytesOf("ballast") >= 7 << 20);
        first.kill();
        volume.fill();
        launch(1).awaitOutput("is ready");
        assertKept(keys.subList(0, 1000));

        // The other program takes whatever the node gives up, until a write of the log fails.
        int deleted = 0;
        while (deletesDespiteFiller(keys.subList(deleted, deleted + DELETES))) {
            deleted += DELETES;
        }
        first.awaitOutput(WAITS);
        first.kill();
        Files.deleteIfExists(volume.path().resolve("ballast"));
        volume.fill();
        launch(1).awaitOutput(WAITS);
        volume.deleteFiller();
        first.awaitOutput("is ready");
        assertThat(each(keys.subList(0, deleted), key -> List.of("exists", key)))
                .allMatch(Long.valueOf(0)::equals);

        // The same process goes on, too.
        deleted += DELETES;
        while (deletesDespiteFiller(keys.subList(deleted, deleted + DELETES))) {
            deleted += DELETES;
        }
        volume.deleteFiller();
        awaitRoom(0.66);
        assertKept(keys.subList(deleted + DELETES, keys.size()));
        assertThat(first.output()).doesNotContain("Exception", "damaged").containsPattern("(?s)is ready.*" + WAITS);
    }

    private boolean deletesDespiteFiller(List<Integer> keys) {
        volume.fill();
        try {
            return each(keys, key -> List.of("del", key)).stream().allMatch(Long.valueOf(1)::equals);
        } catch (UncheckedIOException e) {
            return false;
        }
    }

    @Test
    void oneFullNodeOfThreeIsFreedByDeletesAndByAFourthNode() throws IOException {
        start(3);
        List<Integer> keys = fill(100_000);
        delete(half(keys, 0));
        awaitRoom(0.5);
        assertThat(call("flushall")).isEqualTo("OK");

        keys = fill(100_000);
        changeMap("add", "node-4", "--address", "127.0.0.1:" + cluster.port(4), "--no-wait");
        launch(4);
        awaitRoom(0.57);
        assertKept(keys);
        assertThat(first.output()).doesNotContain(WAITS, "Cannot", "Exception");
    }
}
