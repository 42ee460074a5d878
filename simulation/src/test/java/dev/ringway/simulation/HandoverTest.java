package dev.ringway.simulation;

import static dev.ringway.simulation.Fixture.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.replication.Handover;
import dev.ringway.replication.data.Row;
import dev.ringway.replication.data.SlotEntry;
import dev.ringway.replication.host.Counter;
import dev.ringway.replication.host.Settings;
import dev.ringway.replication.host.Settings.Repair;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.simulation.Fixture.Call;
import dev.ringway.simulation.cluster.Machine;
import dev.ringway.simulation.cluster.MapHome;
import dev.ringway.simulation.cluster.World;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HandoverTest {
    private static final int SLOTS = 8;
    private static final int KEYS = 4000;
    private static final String VALUE = "v".repeat(1000);

    private final Fixture store = new Fixture(6, SLOTS, Repair.DEFAULT);
    private final MapHome map = store.cluster.map();

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void clientsSeeNoErrorAndEachRecordIsSentOnceForEachJoiningReplica(int replaced) {
        store.fill(KEYS, VALUE);
        long planned = replaced * bytesOfOneCopy();
        List<Call> calls = new ArrayList<>();

        moveAll(replaced);
        while (isMoving() || calls.size() < 500) {
            calls.add(store.increment(calls.size() % SLOTS, "counter").send());
            store.world.runFor(World.MILLI / 2);
            map.flipFinished();
        }

        calls.forEach(Call::reply);
        assertThat(calls).allMatch(call -> call.micros < SECOND / 10);
        assertThat(store.get(0, "counter").send().reply())
                .isEqualTo(Integer.toString((calls.size() + SLOTS - 1) / SLOTS));
        assertThat(store.total(Counter.BYTES_COPIED)).isBetween(planned, planned * 101 / 100);
        assertThat(store.total(Counter.RESTAMPS)).isLessThanOrEqualTo(2 * SLOTS);
        store.await(store::isConverged);
    }

    @Test
    void theCopyKeepsToItsThrottleAndGoesOnFromWhereADeadCoordinatorLeftIt() {
        store.fill(KEYS, VALUE);
        long slotBytes = bytesOfOneCopy() / SLOTS;
        Machine first = store.coordinator(0);
        List<Machine> target = new ArrayList<>(store.cluster.replicas(0));
        Machine joining = spares(0).get(0);
        target.set(0, joining);
        throttle(0);
        map.handOver(0, target);
        store.world.runFor(2 * SECOND);
        assertThat(first.node().handovers()).containsExactly(new Handover(0, 2, 0, false));

        throttle(50_000);
        store.world.runFor(6 * SECOND);
        long copied = first.node().handovers().get(0).copiedBytes();
        assertThat(copied).isBetween(250_000L, 350_000L);

        first.losePower();
        throttle(Long.MAX_VALUE);
        finishMoves();
        assertThat(copied + store.total(Counter.BYTES_COPIED)).isBetween(slotBytes * 99 / 100, slotBytes * 101 / 100);
        assertThat(joining.disk().rows(0)).hasSize(KEYS / SLOTS);
    }

    @Test
    void aCoordinatorThatStaysComparesOnlyWithTheJoiningReplica() {
        store.fill(KEYS, VALUE);
        store.world.runFor(SECOND);
        long before = store.total(Counter.COMPARISONS);

        for (int slot = 0; slot < SLOTS; slot++) {
            List<Machine> target = new ArrayList<>(store.cluster.replicas(slot));
            target.set(2, spares(slot).get(0));
            map.handOver(slot, target);
        }
        finishMoves();

        store.await(store::isConverged);
        store.world.runFor(SECOND);
        assertThat(store.total(Counter.COMPARISONS) - before).isEqualTo(SLOTS);
    }

    @Test
    void aShorterListGetsAWriteThatOnlyThoseWhoLeaveHadSynced() {
        Fixture five = new Fixture(5, 5, new Settings(1, 1000, 5000, 100, Repair.DEFAULT));
        five.world.runFor(SECOND);
        List<Machine> staying = five.cluster.replicas(0).subList(0, 3);
        five.cluster.network().cut((from, to) -> staying.contains(from) && staying.contains(to), false);
        five.set(0, "key", "acknowledged").send().reply();
        five.cluster.network().heal();

        five.cluster.map().handOver(0, staying);
        five.await(() -> {
            five.cluster.map().flipFinished();
            return !five.cluster.map().entry(0).isJoint();
        });
        staying.get(0).losePower();
        five.world.runFor(3 * SECOND);

        assertThat(five.get(0, "key").sendTo(staying.get(1)).reply()).isEqualTo("acknowledged");
    }

    @Test
    void anAbortLeavesNothingOnTheJoiningReplicas() {
        store.fill(KEYS, VALUE);
        throttle(100_000);
        moveAll(1);
        store.await(() -> store.total(Counter.KEYS_COPIED) > 100);

        IntStream.range(0, SLOTS).forEach(map::abort);

        store.await(store::isConverged);
        assertThat(store.get(1, "key1").send().reply()).isEqualTo(VALUE);
    }

    @Test
    void aWipedNodeComesBackAsANewMember() {
        store.fill(KEYS, VALUE);
        Machine wiped = store.machine(0);
        wiped.wipe();
        wiped.start();

        IntStream.range(0, SLOTS)
                .filter(slot -> store.cluster.replicas(slot).contains(wiped))
                .forEach(slot -> map.handOver(slot, store.cluster.replicas(slot)));
        finishMoves();

        store.await(store::isConverged);
        assertThat(wiped.disk().rows(0)).hasSize(KEYS / SLOTS);
    }

    @Test
    void aSlotThatLostItsMajorityStaysDownUntilTheLossIsAccepted() {
        store.fill(KEYS, VALUE);
        List<Machine> replicas = store.cluster.replicas(0);
        replicas.get(0).wipe();
        replicas.get(1).wipe();
        Machine survivor = replicas.get(2);
        store.world.runFor(3 * SECOND);
        assertThat(store.get(0, "key0").sendTo(survivor).outcome()).isEqualTo(Outcome.UNAVAILABLE);

        survivor.post(node ->
                node.learn(0, new SlotEntry(2, List.of(map.entry(0).replicas().get(2)), List.of())));

        assertThat(store.get(0, "key0").sendTo(survivor).reply()).isEqualTo(VALUE);
    }

    private long bytesOfOneCopy() {
        return IntStream.range(0, SLOTS)
                .flatMap(slot ->
                        store.coordinator(slot).disk().rows(slot).stream().mapToInt(Row::size))
                .sum();
    }

    private List<Machine> spares(int slot) {
        return store.cluster.machines().stream()
                .filter(machine -> !store.cluster.replicas(slot).contains(machine))
                .toList();
    }

    /** Replaces each slot's first replicas, so its coordinator too. */
    private void moveAll(int replaced) {
        for (int slot = 0; slot < SLOTS; slot++) {
            List<Machine> target = new ArrayList<>(spares(slot).subList(0, replaced));
            target.addAll(store.cluster.replicas(slot).subList(replaced, 3));
            map.handOver(slot, target);
        }
    }

    private void throttle(long bytesPerSecond) {
        store.cluster.machines().forEach(machine -> machine.post(node -> node.throttleCopy(bytesPerSecond)));
    }

    private boolean isMoving() {
        assertThat(store.world.now()).isLessThan(60 * SECOND);
        return IntStream.range(0, SLOTS).anyMatch(slot -> map.entry(slot).isJoint());
    }

    private void finishMoves() {
        store.await(() -> {
            map.flipFinished();
            return !isMoving();
        });
    }
}
