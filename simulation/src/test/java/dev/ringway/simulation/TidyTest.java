package dev.ringway.simulation;

import static dev.ringway.simulation.Fixture.SECOND;
import static dev.ringway.simulation.Fixture.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.replication.data.Version;
import dev.ringway.replication.host.Counter;
import dev.ringway.replication.host.Settings.Repair;
import dev.ringway.replication.operation.Operation.Access;
import dev.ringway.replication.operation.Transaction;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Tombstones and expired keys go in good time, with the server's settings. */
class TidyTest {
    private final Fixture store = new Fixture(3, 1, Repair.DEFAULT);

    @Test
    void aSlotThatIsAlwaysWatchedPurgesItsTombstonesAndAbortsFewTransactions() {
        int seconds = 600;
        int aborted = 0;
        for (int second = 0; second < seconds; second++) {
            Version mark = (Version) store.new Call(0, Access.READ, List.of("queue"), Transaction::mark)
                    .send()
                    .reply();
            store.set(0, "job" + second, "value").send();
            store.delete(0, "job" + second).send();
            store.world.runFor(SECOND);
            Object changed = store
                    .new Call(0, Access.READ, List.of("queue"), each -> each.changedSince(bytes("queue"), mark))
                    .send()
                    .reply();
            aborted += changed.equals(true) ? 1 : 0;
            assertThat(store.machine(1).disk().rows(0)).hasSizeLessThan(200);
        }
        assertThat(aborted).isBetween(1, seconds / 120);
    }

    @Test
    void expiredKeysAreFoundSoonerWhileAReplicaIsFull() {
        String value = "v".repeat(100_000);
        IntStream.range(0, 800)
                .forEach(key -> store.put(0, "key" + key, value, key % 2 == 0 ? 5000 : 0)
                        .send()
                        .reply());
        store.machine(2).node().diskFull(true);

        store.world.runFor(25 * SECOND);

        assertThat(store.total(Counter.KEYS_EXPIRED)).isEqualTo(400);
    }
}
