package dev.ringway.simulation;

import static dev.ringway.simulation.Fixture.SECOND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.replication.Replicator;
import dev.ringway.replication.RolledBackException;
import dev.ringway.replication.Status;
import dev.ringway.replication.data.FormatException;
import dev.ringway.replication.host.Counter;
import dev.ringway.replication.host.Settings.Repair;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.replication.replica.Layout;
import dev.ringway.simulation.Fixture.Call;
import dev.ringway.simulation.cluster.FakeDisk;
import dev.ringway.simulation.cluster.Machine;
import dev.ringway.simulation.cluster.World;
import dev.ringway.simulation.run.Failover;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** What clients and operators see when nodes fail. Machine 0 is the first replica of slot 0. */
class FailureTest {
    private final Fixture store = new Fixture(3, 3, Repair.DEFAULT);
    private final Machine first = store.machine(0);

    @Test
    void allSlotsOfALostNodeAreServedAgainSoonAndIdleSlotsCostNothing() {
        Failover failover = Failover.measure(3);

        assertThat(failover.claimsAtStart()).isEqualTo(16_384);
        assertThat(failover.idleSyncs()).isZero();
        assertThat(failover.idleBytes()).isLessThan(4000);
        assertThat(failover.claims()).isEqualTo(5462);
        assertThat(failover.millis()).isLessThan(1300);
    }

    @Test
    void aSuspectIsReplacedSooner() {
        first.kill();
        store.cluster.running().forEach(machine -> machine.post(node -> node.suspects(Set.of(first.member()))));

        assertThat(store.world.runUntil(() -> store.sum(Status::serving) == 3, World.MILLI, SECOND / 2))
                .isTrue();
    }

    @Test
    void aLongMessageOnASlowLinkIsNoFailure() {
        long claims = store.total(Counter.CLAIMS);
        Runnable arrive = store.cluster.network().cut((from, to) -> from == first, true);
        Call write = store.set(0, "key", "long").send();

        for (int tenth = 0; tenth < 30; tenth++) {
            List.of(1, 2).forEach(peer -> store.machine(peer).post(node -> node.receiving(first.member())));
            store.world.runFor(SECOND / 10);
        }
        arrive.run();

        assertThat(write.reply()).isEqualTo("OK");
        assertThat(store.total(Counter.CLAIMS)).isEqualTo(claims);
    }

    @Test
    void aNodeLeavesAndTakesItsSlotBackWithoutAnError() {
        List<Call> calls = new ArrayList<>();
        first.post(Replicator::leave);
        incrementUntil(
                calls,
                () -> first.node().status().coordinated() == 0
                        && first.node().status().tasks() == 0
                        && store.coordinator(0) != first);
        first.kill();
        incrementUntil(calls, () -> store.world.now() > 3 * SECOND);
        first.start();
        incrementUntil(calls, () -> first.node().status().serving() == 1);

        calls.forEach(Call::reply);
        assertThat(calls).allMatch(call -> call.micros < SECOND);
        assertThat(store.get(0, "counter").send().reply()).isEqualTo(Integer.toString(calls.size()));
        assertThat(store.coordinator(0)).isSameAs(first);
    }

    private void incrementUntil(List<Call> calls, BooleanSupplier condition) {
        store.await(() -> {
            boolean holds = condition.getAsBoolean();
            if (!holds) {
                calls.add(store.increment(0, "counter").sendTo(store.machine(2)));
            }
            return holds;
        });
    }

    @Test
    void aNodeThatCannotReachTheCoordinatorDoesNotDisturbItAndStillRedirects() {
        Machine cutOff = store.cluster.replicas(0).get(1);
        long claims = first.node().status().count(Counter.CLAIMS);
        store.cluster.network().cut((from, to) -> Set.of(from, to).equals(Set.of(first, cutOff)), false);
        store.world.runFor(5 * SECOND);

        Call call = store.increment(0, "counter").sendTo(cutOff);

        assertThat(call.reply()).isEqualTo(1);
        assertThat(call.machine).isSameAs(first);
        assertThat(first.node().status().count(Counter.CLAIMS)).isLessThanOrEqualTo(claims + 1);
    }

    @Test
    void withoutAQuorumAStampedWriteIsUnknownAndLaterOnesAreRefused() {
        store.machine(1).kill();
        store.machine(2).kill();

        assertThat(store.set(0, "key", "a").sendTo(first).outcome()).isEqualTo(Outcome.UNKNOWN);
        assertThat(store.set(0, "key", "b").sendTo(first).outcome()).isEqualTo(Outcome.UNAVAILABLE);
        assertThat(first.node().status().withoutQuorum()).isEqualTo(3);
        assertThat(first.node().status().down()).containsExactlyInAnyOrder(2L, 3L);
    }

    @Test
    void aNodeWhoseDiskHangsInTheMiddleOfAClaimMakesWay() {
        first.kill();
        store.await(() -> store.sum(Status::serving) == 3);
        first.stallDisk(60 * SECOND);
        first.start();
        store.await(() -> first.node().status().count(Counter.CLAIMS) > 0);

        store.world.runFor(6 * SECOND);

        assertThat(store.increment(0, "counter").sendTo(first).reply()).isEqualTo(1);
    }

    @Test
    void aPauseOfAllNodesDeposesNobody() {
        long claims = store.total(Counter.CLAIMS);
        store.cluster.machines().forEach(machine -> machine.pause(30 * SECOND));

        store.world.runFor(35 * SECOND);

        assertThat(store.total(Counter.CLAIMS)).isEqualTo(claims);
    }

    @Test
    void aRestoredDiskIsExposedEvenAfterThePeersRestartAndStaysRefused() {
        FakeDisk backup = first.disk().copy();
        for (int round = 0; round < 3; round++) {
            store.fill(10, "value");
            store.world.runFor(SECOND);
        }
        store.cluster.machines().forEach(Machine::losePower);
        first.swapDisk(backup);
        store.cluster.startAll();

        assertThatThrownBy(() -> store.world.runFor(SECOND)).isInstanceOf(RolledBackException.class);
        assertThat(first.node().status().count(Counter.CLAIMS)).isZero();
        first.kill();
        assertThatThrownBy(first::start).isInstanceOf(RolledBackException.class);
    }

    @Test
    void aDiskOfAnotherMemberOrANewerFormatIsRefused() {
        first.swapDisk(store.machine(1).disk().copy());
        assertThatThrownBy(first::start).hasMessage("the data belongs to member 2, and this node is member 1");

        first.disk().contents().put(Layout.IDENTITY.key(), new byte[] {2});
        assertThatThrownBy(first::start).isInstanceOf(FormatException.class).hasMessageContaining("format 2");
    }
}
