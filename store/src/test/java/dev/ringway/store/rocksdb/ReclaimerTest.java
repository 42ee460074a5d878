package dev.ringway.store.rocksdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.replication.data.Key;
import dev.ringway.store.folder.DataFolder;
import dev.ringway.store.folder.DiskSpace;
import dev.ringway.testing.Await;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A database on a disk that is far from full. */
class ReclaimerTest {
    private static final int DATA = 40 << 20;
    private static final int TOMBSTONE = 17;

    private DataFolder folder;
    private RocksStorage storage;
    private SlotSpace space;
    private Reclaimer reclaimer;

    @BeforeEach
    void open(@TempDir Path path) {
        folder = DataFolder.open(path);
        storage = RocksStorage.open(folder, "node", 192 << 20, true);
        space = storage.space();
        reclaimer = new Reclaimer(space, new DiskSpace(folder, OptionalLong.of(0)), failure -> {
            throw failure;
        });
    }

    @AfterEach
    void close() {
        space.close();
        storage.close();
        folder.close();
    }

    private static byte[] key(int number) {
        return Key.bound(number * 7919 % 16_384, number);
    }

    private static byte[] value(int key, int size) {
        byte[] value = new byte[size];
        new SplittableRandom(key).nextBytes(value);
        return value;
    }

    private void write(int keys, IntPredicate chosen, int size) {
        for (int key = 0; key < keys; key++) {
            if (chosen.test(key)) {
                storage.put(key(key), value(key, size));
            }
        }
        storage.commit();
    }

    private List<File> files() {
        return Arrays.stream(folder.database().toFile().listFiles())
                .filter(file -> file.getName().matches(".*\\.(sst|blob|log)"))
                .sorted()
                .toList();
    }

    private void awaitAtMost(double share) {
        Await.until("the files shrink to " + share + " of the data", () -> {
            reclaimer.run();
            return files().stream().mapToLong(File::length).sum() < share * DATA;
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 12_000, 100_000})
    void overwritesAndDeletesGiveTheirRoomBack(int size) {
        int keys = DATA / size;
        write(keys, key -> true, size);
        space.compact(null, null);
        write(keys, key -> true, size);
        awaitAtMost(1.3);

        write(keys, key -> key % 2 == 0, TOMBSTONE);
        awaitAtMost(0.8);

        for (int key = 0; key < keys; key += 1 + keys / 500) {
            assertThat(storage.get(key(key))).isEqualTo(value(key, key % 2 == 0 ? TOMBSTONE : size));
        }
    }

    @Test
    void aStoreThatIsIdleOrBarelyChangedOrBusyIsLeftAlone() {
        int keys = DATA / 2000;
        write(keys, key -> true, 2000);
        space.compact(null, null);
        List<File> before = files();
        reclaimer.run();
        reclaimer.run();
        write(10, key -> true, 2000);
        reclaimer.run();
        reclaimer.run();
        for (int round = 0; round < 5; round++) {
            write(keys / 10, key -> true, 2000);
            reclaimer.run();
        }
        // Old files are deleted in the background, so only new ones count.
        assertThat(files()).isSubsetOf(before);
    }
}
