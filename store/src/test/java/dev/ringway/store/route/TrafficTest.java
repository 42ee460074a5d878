package dev.ringway.store.route;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TrafficTest {
    @Test
    void percentilesLieInTheRightBucketAndForgetEarlierCommands() {
        Traffic traffic = new Traffic();
        traffic.ended(60_000_000_000L);
        Traffic.Totals earlier = traffic.totals();
        assertThat(earlier.percentileSince(new Traffic().totals(), 0.5)).isEqualTo(5_000_000);
        assertThat(earlier.percentileSince(earlier, 0.5)).isZero();

        IntStream.range(0, 100).forEach(command -> traffic.ended(command < 98 ? 700_000 : 30_000_000));
        assertThat(traffic.totals().commands()).isEqualTo(101);
        assertThat(traffic.totals().percentileSince(earlier, 0.5)).isBetween(500L, 1000L);
        assertThat(traffic.totals().percentileSince(earlier, 0.99)).isBetween(20_000L, 50_000L);
    }
}
