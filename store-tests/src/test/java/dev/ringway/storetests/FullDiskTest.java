package dev.ringway.storetests;

import static dev.ringway.storetests.SmallStore.BATCH_BYTES;
import static dev.ringway.storetests.SmallStore.PROMISED;
import static dev.ringway.storetests.SmallStore.VOLUME_MIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The cases mostly wait, so they run at the same time, each on a store of its own. */
class FullDiskTest {
    private static final int DELETES = 1000;
    private static final String WAITS = "starts again as soon as there is room";

    private interface Case {
        void run(SmallStore store) throws IOException;
    }

    @TestFactory
    List<DynamicTest> spaceComesBack() {
        return List.of(
                begin("deletes of large values", 1, FullDiskTest::deletesOfLargeValues),
                begin("deletes of small values", 1, store -> deleteHalf(store, 400, false)),
                begin("expiry", 1, FullDiskTest::expiry),
                begin("another program fills the volume", 1, FullDiskTest::anotherProgramFillsTheVolume),
                begin("another program takes the ballast too", 1, FullDiskTest::anotherProgramTakesTheBallastToo),
                begin("one full node of three", 3, FullDiskTest::deletesAndAFourthNodeFreeOneOfThree));
    }

    private static DynamicTest begin(String name, int nodes, Case steps) {
        FutureTask<?> outcome = new FutureTask<>(() -> {
            try (SmallStore store = new SmallStore(nodes)) {
                store.start();
                steps.run(store);
                assertThat(store.first.output()).doesNotContain("Exception", "damaged");
                return name;
            }
        });
        new Thread(outcome, name).start();
        return DynamicTest.dynamicTest(name, outcome::get);
    }

    private static List<Integer> half(List<Integer> keys, int parity) {
        return keys.stream().filter(key -> key % 2 == parity).toList();
    }

    private static void deleteHalf(SmallStore store, int valueBytes, boolean kill) throws IOException {
        List<Integer> keys = store.fill(valueBytes);
        store.delete(half(keys, 0));
        if (kill) {
            store.first.kill();
            store.launch(1).awaitOutput("is ready");
        }
        store.awaitRoom(0.55);
        store.assertKept(half(keys, 1));
    }

    private static void deletesOfLargeValues(SmallStore store) throws IOException {
        assertThat(PosixFilePermissions.toString(
                        Files.getPosixFilePermissions(store.volume.path().resolve("rocksdb"))))
                .isEqualTo("rwx------");
        deleteHalf(store, 500_000, false);
        assertThat(store.call("flushall")).isEqualTo("OK");
        deleteHalf(store, 12_000, true);
    }

    private static void expiry(SmallStore store) {
        store.lifetime = List.of("px", 5000);
        store.valueBytes = 2000;
        List<Integer> taken = new ArrayList<>();
        Await.until("it has taken more than the volume can hold at once", PROMISED, () -> {
            taken.addAll(store.write(BATCH_BYTES));
            return taken.size() * store.valueBytes > 0.8 * (VOLUME_MIB << 20);
        });
    }

    private static List<Integer> writeAndAwaitBallast(SmallStore store, int valueBytes, int bytes) {
        store.valueBytes = valueBytes;
        List<Integer> keys = store.write(bytes);
        Await.until("it has its ballast", () -> store.bytesOf("ballast") >= 7 << 20);
        return keys;
    }

    private static void anotherProgramFillsTheVolume(SmallStore store) throws IOException {
        List<Integer> keys = writeAndAwaitBallast(store, 100_000, 20 << 20);

        // Reads go on, and deletes make room.
        store.volume.fill();
        Await.until("values are refused", () -> store.call("set", "probe", 1).contains("is full"));
        store.assertKept(keys);
        store.delete(keys);
        store.awaitRoom(0.2);

        // The temporary folder is on the same volume, and what is free cannot hold RocksDB's library.
        store.first.kill();
        Files.deleteIfExists(store.volume.path().resolve("ballast"));
        Path spare = Files.write(store.volume.path().resolve("spare"), new byte[4 << 20]);
        store.volume.fill();
        Files.delete(spare);
        store.launch(1, "-Djava.io.tmpdir=" + store.cluster.folder().resolve("data-1"))
                .awaitOutput(WAITS);
        // Long enough for several tries, if it made any without more room.
        LockSupport.parkNanos(Duration.ofSeconds(3).toNanos());
        assertThat(store.first.output()).containsOnlyOnce("under the reserve");
        store.volume.deleteFiller();
        store.first.awaitOutput("is not mounted noexec");
    }

    private static void anotherProgramTakesTheBallastToo(SmallStore store) throws IOException {
        List<Integer> keys = writeAndAwaitBallast(store, 200, 8 << 20);

        // While the node is stopped. The ballast gives it room to start.
        store.first.kill();
        store.volume.fill();
        store.launch(1).awaitOutput("is ready");
        store.assertKept(keys.subList(0, 1000));

        // The other program takes whatever the node gives up, until a write of the log fails.
        int deleted = deleteUntilTheNodeStops(store, keys, 0);
        store.first.awaitOutput(WAITS);
        store.first.kill();
        Files.deleteIfExists(store.volume.path().resolve("ballast"));
        store.volume.fill();
        store.launch(1).awaitOutput(WAITS);
        store.volume.deleteFiller();
        store.first.awaitOutput("is ready");
        assertThat(store.each(keys.subList(0, deleted), key -> List.of("exists", key)))
                .allMatch(Long.valueOf(0)::equals);

        // The same process goes on, too.
        deleted = deleteUntilTheNodeStops(store, keys, deleted + DELETES);
        store.volume.deleteFiller();
        store.awaitRoom(0.66);
        store.assertKept(keys.subList(deleted + DELETES, keys.size()));
        assertThat(store.first.output()).containsPattern("(?s)is ready.*" + WAITS);
    }

    /** Returns where the acknowledged deletes end. */
    private static int deleteUntilTheNodeStops(SmallStore store, List<Integer> keys, int from) {
        for (int deleted = from; ; deleted += DELETES) {
            store.volume.fill();
            try {
                if (!store.each(keys.subList(deleted, deleted + DELETES), key -> List.of("del", key)).stream()
                        .allMatch(Long.valueOf(1)::equals)) {
                    return deleted;
                }
            } catch (UncheckedIOException e) {
                return deleted;
            }
        }
    }

    private static void deletesAndAFourthNodeFreeOneOfThree(SmallStore store) throws IOException {
        store.delete(half(store.fill(100_000), 0));
        store.awaitRoom(0.5);
        assertThat(store.call("flushall")).isEqualTo("OK");

        List<Integer> keys = store.fill(100_000);
        store.changeMap("add", "node-4", "--address", "127.0.0.1:" + store.cluster.port(4), "--no-wait");
        store.launch(4);
        store.awaitRoom(0.57);
        store.assertKept(keys);
        assertThat(store.first.output()).doesNotContain(WAITS, "Cannot");
    }
}
