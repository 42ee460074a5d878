package dev.ringway.simulation;

import static dev.ringway.simulation.Fixture.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.replication.Status;
import dev.ringway.replication.data.ByteWriter;
import dev.ringway.replication.data.Key;
import dev.ringway.replication.host.Counter;
import dev.ringway.replication.host.Settings.Repair;
import dev.ringway.simulation.cluster.FakeDisk;
import dev.ringway.simulation.cluster.Machine;
import dev.ringway.simulation.cluster.World;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each way of repair with the others turned off by their settings. Machine 0 coordinates slot 0. */
class RepairTest {
    private static final long FAST = 1 << 26;
    private static final String VALUE = "v".repeat(100);

    @Test
    void hintsAloneMendAReplicaThatWasDown() {
        Fixture store = new Fixture(3, 1, new Repair(FAST, 0, 0, 0, 1024));
        missWrites(store, 2000);
        assertThat(store.sum(Status::hints)).isEqualTo(2000);

        store.machine(2).start();
        store.await(() -> store.total(Counter.HINTS_REPLAYED) == 2000);

        assertThat(store.isConverged()).isTrue();
        assertThat(store.sum(Status::hints)).isZero();
        assertThat(store.total(Counter.COMPARISONS) + store.total(Counter.READ_REPAIRS))
                .isZero();
    }

    @Test
    void readRepairAloneMendsTheKeysThatAreRead() {
        Fixture store = new Fixture(3, 1, new Repair(0, 0, 0, 0, 1024));
        missWrites(store, 100);
        store.machine(0).kill(); // The next term has to settle each key.
        store.cluster.startAll();
        store.world.runFor(3 * SECOND);
        assertThat(store.machine(2).disk().rows(0)).isEmpty();
        // The stale replica answers last, so the others' agreement settles the key without a new stamp.
        store.cluster.network().apply((from, to, message) -> from == store.machine(2) ? 10 * World.MILLI : 0);

        IntStream.range(0, 40)
                .forEach(key ->
                        assertThat(store.get(0, "key" + key).send().reply()).isEqualTo(VALUE));
        store.world.runFor(SECOND);

        assertThat(store.machine(2).disk().rows(0))
                .hasSize(40)
                .isSubsetOf(store.machine(0).disk().rows(0));
        assertThat(store.total(Counter.READ_REPAIRS)).isEqualTo(40);
        assertThat(store.total(Counter.COMPARISONS) + store.total(Counter.HINTS_REPLAYED))
                .isZero();
    }

    @Test
    void antiEntropyAloneMendsAReplicaThatNobodyReads() {
        Fixture store = new Fixture(3, 1, new Repair(0, 0, FAST, 10_000, 1024));
        missWrites(store, 3000);

        store.machine(2).start();
        store.await(() -> store.total(Counter.KEYS_MENDED) == 3000);

        assertThat(store.isConverged()).isTrue();
        assertThat(store.total(Counter.READ_REPAIRS) + store.total(Counter.HINTS_REPLAYED))
                .isZero();
    }

    @Test
    void aReplicaWhoseHintsOverflowedIsComparedAtOnce() {
        Fixture store = new Fixture(3, 1, new Repair(10_000, FAST, 0, 0, 1024));
        missWrites(store, 1000);
        assertThat(store.sum(Status::hints)).isBetween(50, 100);

        store.machine(2).start();
        store.await(() -> store.machine(0).node().status().shortOfCopies() == 0);

        assertThat(store.isConverged()).isTrue();
    }

    private static void missWrites(Fixture store, int keys) {
        store.world.runFor(SECOND);
        store.machine(2).kill();
        store.fill(keys, VALUE);
        store.world.runFor(3 * SECOND);
    }

    @Test
    void antiEntropySendsDataInProportionToTheDifference() {
        int keys = 50_000;
        Fixture store = new Fixture(3, 1, new Repair(0, FAST, FAST, 10_000, 1024));
        store.fill(keys, VALUE);
        long[] sent = {0};
        store.cluster.network().apply((from, to, message) -> {
            ByteWriter out = new ByteWriter();
            message.write(out);
            sent[0] += out.length();
            return 0;
        });
        Map<Integer, Long> bytesByDifference = new TreeMap<>();
        for (int lost : List.of(0, 0, 1, 10, 100, 1000, 10_000)) {
            Machine damaged = store.machine(2);
            damaged.kill();
            IntStream.range(0, lost)
                    .forEach(key -> damaged.disk()
                            .contents()
                            .remove(Key.of(0, Fixture.bytes("key" + key)).bytes()));
            damaged.start();
            sent[0] = 0;
            long passes = store.machine(0).node().status().count(Counter.ANTI_ENTROPY_PASSES);
            store.await(() -> store.machine(0).node().status().count(Counter.ANTI_ENTROPY_PASSES) > passes);
            assertThat(store.isConverged()).isTrue();
            bytesByDifference.put(lost, sent[0]);
        }
        System.out.println("Bytes sent by a pass over 50,000 keys, by keys missing: " + bytesByDifference);
        long idle = bytesByDifference.get(0);
        assertThat(idle).isLessThan(keys * 100 / 500);
        bytesByDifference.forEach((lost, bytes) -> assertThat(bytes - idle).isBetween(100L * lost, 1200L * lost));
    }

    @Test
    void aFlappingNodeMovesNoData() {
        Fixture store = new Fixture(4, 16, Repair.DEFAULT);
        store.fill(2000, VALUE);
        store.world.runFor(SECOND);
        long[] recordsChanged = {0};
        store.cluster.watchDisks((key, before, after) -> recordsChanged[0] += key[0] >= 0 ? 1 : 0);

        for (int flap = 0; flap < 12; flap++) {
            store.machine(0).losePower();
            store.world.runFor(SECOND / 2 * (1 + flap % 4));
            store.machine(0).start();
            store.world.runFor(SECOND * (1 + flap % 3));
        }
        store.await(() -> store.machine(0).node().status().serving() == 4);

        assertThat(store.total(Counter.TERMS_OPENED)).isGreaterThan(40);
        assertThat(recordsChanged[0]).isZero();
        assertThat(store.cluster.map().changes()).isZero();
        assertThat(store.isConverged()).isTrue();
    }

    @Test
    void anUnchangedSlotIsReadOnceHoweverManyPassesThereAre() {
        Fixture store = new Fixture(3, 1, Repair.DEFAULT);
        store.fill(500, VALUE);
        FakeDisk disk = store.machine(0).disk();
        long before = disk.rowsRead();

        store.await(() -> store.total(Counter.ANTI_ENTROPY_PASSES) == 3 * 2);

        assertThat(disk.rowsRead() - before).isEqualTo(500);
    }

    @Test
    void deletedAndExpiredKeysLeaveTheDisksWithoutBeingRead() {
        Fixture store = new Fixture(3, 4, Repair.DEFAULT);
        store.fill(400, VALUE);
        IntStream.range(0, 200)
                .forEach(key -> store.delete(key % 4, "key" + key).send());
        IntStream.range(200, 396)
                .forEach(key -> store.put(key % 4, "key" + key, VALUE, 5000).send());

        store.await(() -> store.total(Counter.TOMBSTONES_PURGED) == 396 && store.isConverged());

        assertThat(store.total(Counter.KEYS_EXPIRED)).isEqualTo(196);
        IntStream.range(0, 4)
                .forEach(slot -> assertThat(store.machine(1).disk().rows(slot)).hasSize(1));
    }
}
