package dev.ringway.store.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.store.folder.DataFolder;
import dev.ringway.store.folder.NodeFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** Tears and damages logs that RocksDB really wrote. Each batch sets one key, which is its number. */
class TornLogTest {
    private static final long MEMORY = 16 << 20;
    private static final int SECTOR = 512;

    @TempDir
    Path folder;

    private final List<byte[]> values = new ArrayList<>();
    // The log's length after each synced batch.
    private final List<Integer> ends = new ArrayList<>();
    private SplittableRandom random = new SplittableRandom(0);
    private int largest = 70_000;
    private Path log;
    private byte[] sound;

    static IntStream seeds() {
        return IntStream.range(0, 13 * Integer.getInteger("fuzz.scale", 1));
    }

    private RocksStorage open(boolean create) {
        try (DataFolder data = DataFolder.open(folder)) {
            return RocksStorage.open(data, "node", MEMORY, create);
        }
    }

    private static byte[] key(int number) {
        return new byte[] {(byte) number};
    }

    /** Syncs each of the first batches, and writes the others as if their sync had begun when the power failed. */
    private void write(int seed, int synced, int unsynced) throws IOException {
        random = new SplittableRandom(seed);
        Semaphore done = new Semaphore(0);
        try (RocksStorage storage = open(true)) {
            storage.start(() -> {}, () -> {}, ticket -> done.release(), failure -> {});
            log = files(".log").get(0);
            for (int batch = 0; batch < synced + unsynced; batch++) {
                byte[] value = new byte[random.nextInt(200, random.nextInt(4) == 0 ? largest : 2000)];
                random.nextBytes(value);
                values.add(value);
                storage.put(key(batch), value);
                storage.commit();
                if (batch < synced || batch == synced + unsynced - 1) {
                    storage.sync(batch + 1);
                    done.acquireUninterruptibly();
                    ends.add((int) Files.size(log));
                }
            }
        }
        sound = Files.readAllBytes(log);
    }

    private List<Path> files(String suffix) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(suffix)).toList();
        }
    }

    /** Zeroes the sector or page of a byte, but for what lies before {@code from}. */
    private void zero(byte[] bytes, int from, int at) {
        int unit = random.nextBoolean() ? SECTOR : 8 * SECTOR;
        int start = at / unit * unit;
        Arrays.fill(bytes, Math.max(from, start), Math.min(bytes.length, start + unit), (byte) 0);
    }

    /** Returns how many batches the database holds, which must be the first ones, whole. */
    private int batchesKept() {
        try (RocksStorage storage = open(false)) {
            int kept = (int) IntStream.range(0, values.size())
                    .filter(batch -> storage.get(key(batch)) != null)
                    .count();
            IntStream.range(0, kept)
                    .forEach(batch -> assertThat(storage.get(key(batch))).isEqualTo(values.get(batch)));
            return kept;
        }
    }

    private void assertRefused(byte[] damaged) throws IOException {
        Files.write(log, damaged);
        assertThatThrownBy(() -> open(false).close())
                .isInstanceOf(NodeFailure.class)
                .hasMessageContaining("is damaged");
        assertThat(log).hasBinaryContent(damaged);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aTearLosesNothingThatWasSyncedAndIsKeptAside(int seed) throws IOException {
        int synced = seed % 13;
        write(seed, synced, 1 + seed % 6);
        int syncedBytes = synced == 0 ? 0 : ends.get(synced - 1);
        byte[] torn = sound.clone();
        for (int holes = random.nextInt(1, 4); holes > 0; holes--) {
            zero(torn, syncedBytes, random.nextInt(syncedBytes, torn.length));
        }
        Files.write(log, torn);

        assertThat(batchesKept()).isBetween(synced, values.size() - 1);

        byte[] aside = Files.readAllBytes(files(".end").get(0));
        assertThat(torn).endsWith(aside);
        assertThat(torn.length - aside.length).isBetween(syncedBytes, Arrays.mismatch(sound, torn));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void otherDamageIsRefusedAndChangesNothing(int seed) throws IOException {
        write(seed, 20, 0);
        for (int round = 0; round < 10; round++) {
            // Half of the flips hit a header, whose length no checksum covers.
            int at = round % 2 == 0 ? random.nextInt(sound.length) : ends.get(18 - round) + random.nextInt(7);
            if (at % LogBlock.BYTES < LogBlock.BYTES - 7) {
                byte[] flipped = sound.clone();
                flipped[at] ^= (byte) random.nextInt(1, 256);
                assertRefused(flipped);
            }
            byte[] holed = sound.clone();
            zero(holed, 0, random.nextInt(ends.get(18)));
            System.arraycopy(sound, ends.get(18), holed, ends.get(18), sound.length - ends.get(18));
            assertRefused(holed);
        }
        Files.write(log, sound);
        assertThat(batchesKept()).isEqualTo(20);
    }

    @Test
    void aLogThatIsMerelyShortNeedsNoRepair() throws IOException {
        write(1, 5, 1);
        Files.write(log, Arrays.copyOf(sound, sound.length - 9));
        assertThat(batchesKept()).isEqualTo(5);
        assertThat(files(".end")).isEmpty();
    }

    /** Makes the log of a later write buffer, with the last records of this one. */
    private void nextLog(int from) throws IOException {
        assertThat(sound.length - from).isLessThan(LogBlock.BYTES - from % LogBlock.BYTES);
        Files.write(log.resolveSibling("000099.log"), Arrays.copyOfRange(sound, from, sound.length));
    }

    @Test
    void aLaterLogGoesAsideWithTheTearAndNeverLeavesAGap() throws IOException {
        largest = 2000;
        write(1, 2, 2);
        int lastRecord = sound.length - (ends.get(0) - values.get(0).length + values.get(3).length);
        nextLog(lastRecord);
        Files.write(log, Arrays.copyOf(sound, ends.get(1)));

        assertThat(batchesKept()).isEqualTo(2);
        assertThat(files("000099.log").get(0)).hasSize(sound.length - lastRecord);
    }

    @Test
    void aLogThatLostSyncedRecordsBeforeALaterLogIsRefused() throws IOException {
        largest = 2000;
        write(1, 4, 0);
        nextLog(ends.get(2));
        assertRefused(Arrays.copyOf(sound, ends.get(1)));
    }

    @Test
    void aTornLogThatTheTablesHaveReplacedIsIgnored() throws IOException {
        write(1, 10, 0);
        assertThat(batchesKept()).isEqualTo(10);
        try (RocksStorage storage = open(false)) {
            values.add(key(1));
            storage.put(key(10), key(1));
            storage.commit();
        }
        zero(sound, 0, ends.get(2));
        Files.write(log, sound);
        assertThat(batchesKept()).isEqualTo(11);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5000, 40_000})
    void aLargeRecordThatBeginsANewLogMayBeTorn(int at) throws IOException {
        Semaphore done = new Semaphore(0);
        try (RocksStorage storage = open(true);
                SlotSpace space = storage.space()) {
            storage.start(() -> {}, () -> {}, ticket -> done.release(), failure -> {});
            for (int batch = 0; batch < 2; batch++) {
                space.flush();
                values.add("v".repeat(100_000).getBytes(UTF_8));
                storage.put(key(batch), values.get(batch));
                storage.commit();
                storage.sync(batch + 1);
                done.acquireUninterruptibly();
            }
        }
        readNewestLog();
        zero(sound, 0, at);
        Files.write(log, sound);
        assertThat(batchesKept()).isEqualTo(1);
    }

    @Test
    void aShortLogMayBeFollowedByOneWithNoWholeRecord() throws IOException {
        largest = 2000;
        write(1, 2, 2);
        Files.write(log, Arrays.copyOf(sound, sound.length - 9));
        // A record of one block, of which only the header has reached the disk.
        byte[] next = Arrays.copyOf(new byte[] {1, 2, 3, 4, (byte) 0xf9, 0x7f, 1}, LogBlock.BYTES);
        Files.write(log.resolveSibling("000099.log"), next);
        assertThat(batchesKept()).isEqualTo(3);
    }

    private void readNewestLog() throws IOException {
        log = files(".log").stream().max(Path::compareTo).orElseThrow();
        sound = Files.readAllBytes(log);
    }

    @ParameterizedTest
    @ValueSource(ints = {10_000, 100_000})
    void inALogOfTheFirstReleaseOnlyTheLastRecordMayBeTorn(int bytes) throws IOException, RocksDBException {
        open(true).close();
        try (RocksDB unmarked = RocksDB.open(folder.resolve("rocksdb").toString())) {
            for (int batch = 0; batch < 3; batch++) {
                values.add("v".repeat(bytes).getBytes(UTF_8));
                unmarked.put(key(batch), values.get(batch));
            }
        }
        readNewestLog();
        byte[] holed = sound.clone();
        zero(holed, 0, bytes * 3 / 2);
        assertRefused(holed);

        zero(sound, 0, bytes * 5 / 2);
        Files.write(log, sound);
        assertThat(batchesKept()).isEqualTo(2);
    }
}
