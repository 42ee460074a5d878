package dev.ringway.simulation;

import static dev.ringway.simulation.Fixture.SECOND;
import static dev.ringway.simulation.Fixture.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.replication.Status;
import dev.ringway.replication.data.Version;
import dev.ringway.replication.host.Counter;
import dev.ringway.replication.host.Settings;
import dev.ringway.replication.host.Settings.Repair;
import dev.ringway.replication.operation.Operation;
import dev.ringway.replication.operation.Operation.Access;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.replication.operation.Scan;
import dev.ringway.replication.operation.Transaction;
import dev.ringway.simulation.Fixture.Call;
import dev.ringway.simulation.cluster.Machine;
import dev.ringway.simulation.cluster.World;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Order, cost and limits in a healthy cluster with one slot. */
class OperationsTest {
    private final Fixture store = new Fixture(3, 3, new Settings(1, 1000, 5000, 10_000, Repair.DEFAULT));

    @Test
    void aPipelineOnOneKeyRunsInOrderAndTravelsAsOneRecord() {
        store.world.runFor(SECOND);
        long bytes = store.total(Counter.BYTES_SENT);
        long syncs = store.total(Counter.SYNCS);

        List<Call> calls = Stream.generate(() -> store.increment(0, "hot").send())
                .limit(1000)
                .toList();

        assertThat(calls.stream().map(Call::reply))
                .isEqualTo(IntStream.rangeClosed(1, 1000).boxed().toList());
        assertThat(store.total(Counter.BYTES_SENT) - bytes).isLessThan(1000);
        assertThat(store.total(Counter.SYNCS) - syncs).isLessThanOrEqualTo(3);
    }

    @Test
    void aPipelineOfTransactionsOnTheSameKeysRunsInOrderAndSharesOneIntent() {
        store.world.runFor(SECOND);
        long syncs = store.total(Counter.SYNCS);

        List<Call> calls = Stream.generate(() -> store.new Call(0, Access.UPDATE, List.of("a", "b"), transaction -> {
                            byte[] old = transaction.value(bytes("a"));
                            byte[] longer = new byte[old == null ? 1 : old.length + 1];
                            transaction.put(bytes("a"), longer, 0);
                            transaction.put(bytes("b"), longer, 0);
                            return longer.length;
                        })
                        .send())
                .limit(1000)
                .toList();

        assertThat(calls.stream().map(Call::reply))
                .isEqualTo(IntStream.rangeClosed(1, 1000).boxed().toList());
        assertThat(store.get(0, "b").send().reply()).asString().hasSize(1000);
        assertThat(store.total(Counter.SYNCS) - syncs).isLessThanOrEqualTo(6);
    }

    @Test
    void aTransactionThatOnlyReadWhatAnotherWroteWaitsUntilThatIsSynced() {
        store.world.runFor(SECOND);
        store.cluster.machines().forEach(machine -> machine.stallDisk(SECOND / 4));

        store.new Call(0, Access.OVERWRITE, List.of("a", "b"), transaction -> {
                    transaction.put(bytes("a"), bytes("new"), 0);
                    return "OK";
                })
                .send();
        Call reader = store
                .new Call(
                        0, Access.UPDATE, List.of("a", "b"), transaction -> Fixture.text(transaction.value(bytes("a"))))
                .send();

        assertThat(reader.reply()).isEqualTo("new");
        assertThat(reader.micros).isGreaterThanOrEqualTo(SECOND / 4);
    }

    @Test
    void blindWritesReadNothingAndReadsSyncNothing() {
        store.world.runFor(SECOND);
        long reads = rowsRead();
        store.fill(1000, "value");
        assertThat(rowsRead()).isEqualTo(reads);

        store.world.runFor(SECOND);
        long syncs = store.total(Counter.SYNCS);
        assertThat(store.get(0, "key7").send().reply()).isEqualTo("value");
        assertThat(rowsRead()).isEqualTo(reads + 1);
        assertThat(store.total(Counter.SYNCS)).isEqualTo(syncs);
    }

    @Test
    void aRestartedClusterServesBeforeItHasReadItsData() {
        Fixture unswept = new Fixture(3, 1, new Repair(0, 0, 0, 0, 1024));
        unswept.fill(5000, "value");
        unswept.cluster.machines().forEach(Machine::losePower);
        long before = unswept.machine(0).disk().rowsRead();
        unswept.cluster.startAll();

        assertThat(unswept.get(0, "key7").send().reply()).isEqualTo("value");
        assertThat(unswept.machine(0).disk().rowsRead() - before).isLessThan(20);
    }

    private long rowsRead() {
        return store.cluster.machines().stream()
                .mapToLong(machine -> machine.disk().rowsRead())
                .sum();
    }

    @Test
    void largeValuesWaitForRoomAndThosePastTheLimitAreRefused() {
        String largest = "v".repeat(Operation.MAX_WRITE_BYTES - 40 - "key0".length());
        store.fill(4, largest);

        assertThat(store.set(0, "key0", largest + "v").send().outcome()).isEqualTo(Outcome.TOO_LARGE);
        assertThat(store.get(0, "k".repeat(Operation.MAX_KEY_BYTES + 1)).send().outcome())
                .isEqualTo(Outcome.TOO_LARGE);
        assertThat(store.set(0, "k".repeat(Operation.MAX_KEY_BYTES), "").send().outcome())
                .isEqualTo(Outcome.DONE);
        assertThat(largest.equals(store.get(0, "key0").send().reply())).isTrue();
    }

    @Test
    void overloadIsRefusedBeforeAnythingIsStamped() {
        List<Call> calls = Stream.generate(() -> store.increment(0, "hot").send())
                .limit(10_500)
                .toList();

        assertThat(calls.stream().filter(call -> call.outcome() == Outcome.OVERLOADED))
                .hasSize(500);
        assertThat(store.get(0, "hot").send().reply()).isEqualTo("10000");
    }

    @Test
    void aFullReplicaStopsNewValuesButNotReadsOrDeletes() {
        store.fill(2, "value");
        store.machine(2).post(node -> node.diskFull(true));
        store.world.runFor(10 * World.MILLI);

        assertThat(store.set(0, "key0", "other").send().outcome()).isEqualTo(Outcome.DISK_FULL);
        assertThat(store.get(0, "key0").send().reply()).isEqualTo("value");
        assertThat(store.delete(0, "key1").send().outcome()).isEqualTo(Outcome.DONE);

        store.machine(2).post(node -> node.diskFull(false));
        store.world.runFor(10 * World.MILLI);
        assertThat(store.set(0, "key0", "other").send().outcome()).isEqualTo(Outcome.DONE);
    }

    @Test
    void aWatchSeesAKeyThatCameAndWentButNotOtherKeys() {
        Version mark = (Version) store.new Call(0, Access.READ, List.of("watched"), Transaction::mark)
                .send()
                .reply();
        Supplier<Object> changed = () -> store
                .new Call(
                        0,
                        Access.UPDATE,
                        List.of("watched", "other"),
                        transaction -> transaction.changedSince(bytes("watched"), mark))
                .send()
                .reply();

        store.set(0, "other", "value").send();
        assertThat(changed.get()).isEqualTo(false);

        store.set(0, "watched", "value").send();
        store.delete(0, "watched").send();
        assertThat(changed.get()).isEqualTo(true);
    }

    @Test
    void aCursorOutlivesItsCoordinatorAndPagesLeaveOutWhatIsGone() {
        store.fill(1000, "value");
        store.delete(0, "key0").send();
        store.put(0, "key1", "value", 1).send().reply();
        store.world.runFor(10 * World.MILLI);
        List<String> seen = new ArrayList<>();

        long cursor = page(0, 100, false, seen).cursor;
        store.machine(0).losePower();
        store.await(() -> store.sum(Status::serving) == 1);
        while (cursor != Scan.END) {
            cursor = page(cursor, 100, false, seen).cursor;
        }

        assertThat(seen)
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(2, 1000).mapToObj(key -> "key" + key).toList());
    }

    @Test
    void anUnchangedSlotIsCountedWithoutReadingAndAFlushEmptiesIt() {
        store.fill(500, "value");
        store.delete(0, "key0").send().reply();
        assertThat(page(0, 1000, false, null).count).isEqualTo(499);
        long reads = rowsRead();
        assertThat(page(0, 1000, false, null).count).isEqualTo(499);
        assertThat(rowsRead()).isEqualTo(reads);

        page(0, 1000, true, new ArrayList<>());

        assertThat(page(0, 1000, false, null).count).isZero();
    }

    /** Runs one page, which only counts if it is given no list for the keys. */
    private Page page(long from, int limit, boolean delete, List<String> seen) {
        Page page = new Page(from, limit, delete, seen);
        Machine coordinator = store.coordinator(0);
        coordinator.submit(page);
        store.await(() -> page.outcome != null);
        coordinator.finished(page);
        assertThat(page.outcome).isEqualTo(Outcome.DONE);
        return page;
    }

    private static final class Page implements Scan {
        final long from;
        final int limit;
        final boolean delete;
        final List<String> seen;
        int count;
        long cursor;
        Outcome outcome;

        Page(long from, int limit, boolean delete, List<String> seen) {
            this.from = from;
            this.limit = limit;
            this.delete = delete;
            this.seen = seen;
        }

        @Override
        public int slot() {
            return 0;
        }

        @Override
        public long from() {
            return from;
        }

        @Override
        public int limit() {
            return limit;
        }

        @Override
        public boolean visit(byte[] key, byte[] value) {
            count++;
            if (seen != null) {
                seen.add(Fixture.text(key));
            }
            return delete;
        }

        @Override
        public boolean takeCount(int keys) {
            count = seen == null ? keys : 0;
            return seen == null;
        }

        @Override
        public void reached(long next) {
            cursor = next;
        }

        @Override
        public void finish(Outcome result) {
            outcome = result;
        }
    }
}
