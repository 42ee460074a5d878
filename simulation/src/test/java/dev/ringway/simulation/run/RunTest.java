package dev.ringway.simulation.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RunTest {
    @Test
    void thousandsOfSeedsKeepEveryInvariant() {
        List<Run.Result> results = LongStream.range(0, 3000).mapToObj(Run::of).toList();

        assertThat(results.stream()
                        .filter(result -> result.failure().isPresent())
                        .limit(3))
                .as("run one again with ./soak seeds 1 SEED")
                .isEmpty();
        // Runs in which nothing happens would keep the invariants too.
        assertThat(results.stream().mapToInt(Run.Result::done).sum()).isGreaterThan(50_000);
        assertThat(results.stream().mapToInt(Run.Result::unknown).sum()).isGreaterThan(5000);
        assertThat(results.stream().mapToInt(Run.Result::changes).sum()).isGreaterThan(5000);
    }

    @Test
    void historiesOfManyConcurrentOrUnknownCommandsAreDecided() {
        assertThat(LongStream.of(14_515, 65_238, 323_277, 735_072).mapToObj(Run::of))
                .allMatch(result -> result.failure().isEmpty());
    }

    @Test
    void oneSeedAlwaysGivesTheSameRun() {
        List<Run.Result> results = LongStream.range(0, 100).mapToObj(Run::of).toList();

        assertThat(LongStream.range(0, 100).mapToObj(Run::of).toList()).isEqualTo(results);
        assertThat(results).extracting(Run.Result::fingerprint).doesNotHaveDuplicates();
    }
}
