package dev.ringway.bench.store;

import dev.ringway.plan.SlotTable;
import dev.ringway.replication.data.Key;
import dev.ringway.store.folder.DataFolder;
import dev.ringway.store.rocksdb.RocksStorage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;

/** The most writes that a machine's three RocksDBs could take, with no clients, network or protocol. */
final class Floor {
    private static final long MEMORY = 192 << 20;
    private static final Duration TIME = Duration.ofSeconds(10);

    private Floor() {}

    /** Returns the writes a second of each, when all that the load has in flight share one sync. */
    static double rate(Path folder, Load load) {
        List<CompletableFuture<Double>> rates = IntStream.range(0, 3)
                .mapToObj(node -> CompletableFuture.supplyAsync(
                        () -> write(folder.resolve("floor-" + node), load), task -> new Thread(task).start()))
                .toList();
        return rates.stream().mapToDouble(CompletableFuture::join).average().orElseThrow();
    }

    private static double write(Path path, Load load) {
        Tally tally = Tally.lasting(TIME, load);
        Semaphore synced = new Semaphore(0);
        try (DataFolder folder = DataFolder.open(path);
                RocksStorage storage = RocksStorage.open(folder, "floor", MEMORY, true)) {
            storage.start(() -> {}, () -> {}, ticket -> synced.release(), failure -> {
                throw failure;
            });
            for (long ticket = 1; !tally.isOver(); ticket++) {
                long began = System.nanoTime();
                for (int write = 0; write < load.inFlight(); write++) {
                    byte[] key = tally.nextKey();
                    storage.put(Key.of(SlotTable.slotOf(key), key).bytes(), load.randomValue());
                }
                storage.commit();
                storage.sync(ticket);
                synced.acquireUninterruptibly();
                tally.answered(load.inFlight(), began);
            }
        }
        return tally.rate();
    }
}
