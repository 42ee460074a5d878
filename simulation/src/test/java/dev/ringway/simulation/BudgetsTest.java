package dev.ringway.simulation;

import static dev.ringway.simulation.Fixture.SECOND;
import static dev.ringway.simulation.Fixture.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.replication.host.Counter;
import dev.ringway.replication.host.Settings;
import dev.ringway.replication.host.Settings.Repair;
import dev.ringway.replication.operation.Operation.Access;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.simulation.Fixture.Call;
import dev.ringway.simulation.cluster.Machine;
import dev.ringway.simulation.cluster.World;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What one client's operations may take of a node, in a healthy cluster with one slot. */
class BudgetsTest {
    private static final long GREEDY = 1;
    private static final long MODEST = 2;

    private final Fixture store = new Fixture(3, 3, new Settings(1, 1000, 5000, 10_000, Repair.DEFAULT));
    private final Machine coordinator = store.coordinator(0);

    private Call send(long client, Call call) {
        call.machine = coordinator;
        coordinator.submit(call, client);
        return call;
    }

    private static List<String> keys(int count) {
        return IntStream.range(0, count).mapToObj(key -> "key" + key).toList();
    }

    /** Each step of work then takes a whole turn, and each turn that has one lasts 50 ms. */
    private void slowDown() {
        coordinator.setNanosOfWork(() -> {
            coordinator.pause(50 * World.MILLI);
            return 50_000_000;
        });
    }

    @Test
    void anOperationThatThrowsFailsAloneAndWritesNothing() {
        List<Throwable> faults = new ArrayList<>();
        coordinator.setOnFault(faults::add);
        store.set(0, "key", "old").send().reply();
        List<Runnable> throwers = List.of(
                () -> {
                    throw new IllegalStateException();
                },
                () -> {
                    throw new OutOfMemoryError();
                },
                () -> {
                    throw new StackOverflowError();
                });
        for (Runnable thrower : throwers) {
            Call faulty = store.new Call(0, Access.UPDATE, List.of("key", "other"), transaction -> {
                        transaction.put(bytes("key"), bytes("new"), 0);
                        thrower.run();
                        return "OK";
                    })
                    .send();
            Call next = store.get(0, "key").send();
            assertThat(faulty.outcome()).isEqualTo(Outcome.FAULT);
            assertThat(next.reply()).isEqualTo("old");
        }
        assertThat(faults).hasSize(throwers.size());
    }

    @Test
    void aLargeWriteIsNotRepeatedWhileASlowReplicaStoresIt() {
        store.cluster.machines().forEach(machine -> machine.stallDisk(3 * SECOND / 2));
        long before = store.total(Counter.BYTES_SENT);
        assertThat(store.set(0, "key", "v".repeat(2 << 20)).send().reply()).isEqualTo("OK");
        assertThat(store.total(Counter.BYTES_SENT) - before).isBetween(4L << 20, 5L << 20);
    }

    @Test
    void anOperationIsStoppedAtTheWriteThatPassesTheLimit() {
        List<String> keys = keys(100);
        List<String> written = new ArrayList<>();
        byte[] value = new byte[6 << 20];
        Call call = store.new Call(0, Access.UPDATE, keys, transaction -> {
                    for (String key : keys) {
                        transaction.put(bytes(key), value, 0);
                        transaction.put(bytes(key), value, 0);
                        written.add(key);
                    }
                    return "OK";
                })
                .send();
        assertThat(call.outcome()).isEqualTo(Outcome.TOO_LARGE);
        assertThat(written).containsExactly("key0", "key1");
        assertThat(store.get(0, "key0").send().reply()).isNull();
    }

    @Test
    void aSlowPipelineKeepsItsOrderOutlastsTheTimeoutAndHoldsUpNobody() {
        long terms = store.total(Counter.TERMS_OPENED);
        slowDown();
        List<Call> pipeline = Stream.generate(() -> send(GREEDY, store.increment(0, "hot")))
                .limit(300)
                .toList();
        for (int count = 1; count <= 10; count++) {
            Call other = send(MODEST, store.increment(0, "other"));
            assertThat(other.reply()).isEqualTo(count);
            assertThat(other.micros).isLessThan(SECOND / 2);
        }
        assertThat(pipeline.stream().map(Call::reply))
                .isEqualTo(IntStream.rangeClosed(1, 300).boxed().toList());
        assertThat(pipeline.get(299).micros).isGreaterThan(10 * SECOND);
        assertThat(store.total(Counter.TERMS_OPENED)).isEqualTo(terms);
    }

    @Test
    void anOperationThatReadsItsKeysOverManyTurnsSeesWhatOthersWroteMeanwhile() {
        store.fill(200, "v".repeat(1000));
        slowDown();
        List<String> keys = keys(200);
        Call slow = send(
                GREEDY,
                store
                .new Call(
                        0,
                        Access.READ,
                        keys,
                        transaction -> List.of(
                                Fixture.text(transaction.value(bytes("key0"))),
                                transaction.length(bytes("key1")),
                                transaction.value(bytes("key2")).length)));
        store.world.runFor(SECOND);
        send(MODEST, store.set(0, "key0", "new")).reply();
        send(MODEST, store.delete(0, "key1")).reply();
        assertThat(slow.outcome).isNull();
        assertThat(slow.reply()).isEqualTo(List.of("new", -1, 1000));
    }

    @Test
    void aSmallWriteDoesNotWaitBehindManyClientsLargeOnes() {
        String large = "v".repeat(7 << 20);
        List<Call> crowd = IntStream.range(0, 8)
                .mapToObj(client -> send(10 + client, store.set(0, "key" + client, large)))
                .toList();
        assertThat(send(MODEST, store.increment(0, "other")).reply()).isEqualTo(1);
        assertThat(crowd.stream().filter(call -> call.outcome != null)).hasSizeLessThan(3);
        assertThat(crowd.stream().map(Call::reply)).containsOnly("OK");
    }
}
