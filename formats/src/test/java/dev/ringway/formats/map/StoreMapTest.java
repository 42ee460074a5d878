package dev.ringway.formats.map;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Roster;
import dev.ringway.cluster.Roster.Seat;
import dev.ringway.cluster.Seating;
import dev.ringway.cluster.StoreChange;
import dev.ringway.cluster.Throttle;
import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import dev.ringway.plan.SlotRange;
import dev.ringway.testing.Checkout;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoreMapTest {
    // Written by the first release, in the midst of replacing b with c. Never edit it.
    private static final TextFile FROZEN =
            TextFile.read(Checkout.path("formats/src/test/resources/maps/store-change-1.json"));

    @Test
    void aStoreInMidChangeStillOpens() {
        ClusterMap map = MapFile.parse(FROZEN);
        assertThat(map.storeChange())
                .contains(new StoreChange(
                        3, "replace b", Instant.EPOCH, 16_384, new Throttle(5000), false, List.of(2L), List.of(3L)));
        Roster roster = map.roster().orElseThrow();
        assertThat(roster.copiedBytes()).isEqualTo(77);
        assertThat(roster.runs().get(1))
                .isEqualTo(new Roster.Run(
                        new SlotRange(1, 1),
                        2,
                        List.of(new Seat(1, 1), new Seat(2, 1)),
                        List.of(new Seat(1, 1), new Seat(3, 2))));
        assertThat(new Seating(map).unsettled()).hasSize(16_383);
        assertThat(map.previous().orElseThrow().topology().contains("b")).isTrue();
        assertThat(new String(MapFile.toBytes(map), UTF_8)).isEqualTo(FROZEN.text());
    }

    @Test
    void aDamagedThrottleIsNamed() {
        TextFile damaged = new TextFile("map.json", FROZEN.text().replace("\"5000\"", "\"-9\""));
        assertThatThrownBy(() -> MapFile.parse(damaged))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("'throttle' must be");
    }
}
