package dev.ringway.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.hash.RedisSlots;
import dev.ringway.placement.Node;
import dev.ringway.placement.Topology;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SlotTableTest {
    private static final Topology NODES = Topology.of(
            Node.of("a").withRack("east"),
            Node.of("b").withRack("east"),
            Node.of("c").withRack("west"),
            Node.of("idle").withWeight(0));

    private static SlotTable everySlotOn(int... row) {
        return SlotTable.of(
                NODES,
                row.length,
                IntStream.range(0, SlotTable.SLOTS * row.length)
                        .map(i -> row[i % row.length])
                        .toArray());
    }

    @Test
    void keysFindTheirSlotsAsInRedis() {
        SlotTable table = Planner.table(Topology.numbered(7), 3);
        assertThat(SlotTable.slotOf("foo")).isEqualTo(12_182);
        assertThat(table.replicas("cart:{foo}", 3)).isEqualTo(table.replicasOf(12_182));
        assertThat(table.replicas("foo", 2)).isEqualTo(table.replicasOf(12_182).subList(0, 2));
        assertThat(table.owner("foo")).isEqualTo(table.ownerOf(12_182));
        assertThatThrownBy(() -> table.replicas("foo", 4)).hasMessageContaining("at most 3");
    }

    @Test
    void aBatchAgreesWithSingleLookups() {
        SlotTable table = Planner.table(Topology.numbered(300), 2);
        long[] positions = new Random(1).longs(5000).toArray();
        int[] owners = new int[positions.length];
        table.ownerIndexesAt(positions, owners, owners.length);
        assertThat(owners)
                .isEqualTo(Arrays.stream(positions)
                        .mapToInt(position -> table.replicaIndexOf(RedisSlots.slotAt(position), 0))
                        .toArray());
    }

    @Test
    void aTableThatPutsCopiesTogetherIsRefused() {
        assertThat(everySlotOn(0, 2, 1).slotsOwnedBy("a")).containsExactly(new SlotRange(0, 16_383));
        assertThatThrownBy(() -> everySlotOn(2, 2)).hasMessage("slot 0 has two copies on c");
        assertThatThrownBy(() -> everySlotOn(0, 1)).hasMessageContaining("2 copies in rack east");
        assertThatThrownBy(() -> everySlotOn(0, 1, 2)).hasMessageContaining("2 copies in rack east");
        assertThatThrownBy(() -> everySlotOn(0, 3)).hasMessageContaining("idle, whose weight is 0");
        assertThatThrownBy(() -> everySlotOn(4)).hasMessageContaining("node 4");
    }

    @Test
    void anUnevenTableWarnsAndTheNextPlanEvensItOut() {
        SlotTable uneven = everySlotOn(0, 2);
        assertThat(uneven.warnings().get(0)).startsWith("a holds 16,384 slots where its share is 8,192.00.");
        assertThatThrownBy(() -> TableCheck.requireBalanced(uneven)).isInstanceOf(IllegalStateException.class);
        assertThat(Audit.step(uneven, NODES).warnings()).isEmpty();
    }
}
