package dev.ringway.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.replication.host.Settings;
import dev.ringway.replication.operation.Operation.Access;
import dev.ringway.simulation.cluster.FakeDisk;
import dev.ringway.testing.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Whatever a release stored must open in every later one. The fixture is frozen: add another for a new format. */
class StoredFormatTest {
    private static final HexFormat HEX = HexFormat.of();

    @Test
    void aDiskOfFormat1Opens() throws IOException {
        Fixture store = new Fixture(1, 1, new Settings(2, 1000, 5000, 100, Settings.Repair.DEFAULT));
        FakeDisk disk = new FakeDisk();
        for (String line : Files.readAllLines(Checkout.path("simulation/src/test/resources/disk-format-1.txt"))) {
            String[] fields = line.split(" ", -1);
            disk.contents().put(HEX.parseHex(fields[0]), HEX.parseHex(fields[1]));
        }
        store.machine(0).swapDisk(disk);
        store.machine(0).start();

        assertThat(store.get(1, "plain").send().reply()).isEqualTo("value");
        assertThat(store.get(1, "deleted").send().reply()).isNull();
        assertThat(store.get(0, "only in the intent").send().reply()).isEqualTo("replayed");
        assertThat(store
                        .new Call(
                                1,
                                Access.READ,
                                List.of("expiring"),
                                transaction -> transaction.deadline(Fixture.bytes("expiring")))
                        .send()
                        .reply())
                .isEqualTo(4_000_000_000_000L);
    }
}
