package dev.ringway.store.change;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cluster.Throttle;
import dev.ringway.replication.repair.Repairs;
import org.junit.jupiter.api.Test;

class PaceTest {
    private double load;
    private long millis;
    private long loopNanos;
    private final Pace pace = new Pace(new Pace.Sample(0, 0, 0, 0, false), () -> load);

    private long after(int seconds, boolean clients, double machineLoad, double loopLoad) {
        load = machineLoad;
        for (int tenth = 0; tenth < 10 * seconds; tenth++) {
            millis += 100;
            loopNanos += Math.round(loopLoad * 1e8);
            pace.observe(new Pace.Sample(millis, loopNanos, millis, 200 * millis, clients));
        }
        return pace.bytesPerSecond(Throttle.AUTO);
    }

    @Test
    void theAutomaticPaceMakesWayForClientsAndForThemAlone() {
        long most = Repairs.DEFAULT_COPY_BYTES_PER_SECOND;
        assertThat(after(2, false, 1, 1)).isEqualTo(most);
        long least = after(10, true, 1, 0.1);
        assertThat(least).isBetween(1L, most / 20);
        assertThat(pace.slotsIn(1000, Throttle.AUTO)).isPositive();
        assertThat(after(15, true, 0.3, 0.1)).isEqualTo(most);
        assertThat(after(10, true, 0.1, 0.9)).isEqualTo(least);

        assertThat(pace.bytesPerSecond(new Throttle(most * 2))).isEqualTo(most * 2);
        assertThat(pace.slotsIn(1000, Throttle.PAUSE)).isZero();
    }
}
