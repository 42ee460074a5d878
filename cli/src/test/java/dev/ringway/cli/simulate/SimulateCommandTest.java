package dev.ringway.cli.simulate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ringway.cli.Cli;
import dev.ringway.scheme.Schemes;
import dev.ringway.testing.Checkout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

class SimulateCommandTest {
    private static final Path CACHE = Checkout.path("examples/cache.csv");
    private static final Path RACKS = Checkout.path("examples/racks.csv");

    static Stream<String> placements() {
        return Stream.concat(
                Schemes.algorithms().stream().map(name -> "--algorithm " + name),
                Stream.of(
                                "twemproxy",
                                "twemproxy -o distribution=modula",
                                "spymemcached",
                                "libmemcached -o distribution=ketama",
                                "nginx",
                                "haproxy",
                                "ex-hash-ring",
                                "npm-hashring",
                                "treemap")
                        .map(name -> "--like " + name));
    }

    @ParameterizedTest
    @MethodSource("placements")
    void everyScenarioRunsForEveryPlacementAndRepeatsItself(String flags) {
        JsonNode failure = simulate("failure", flags);
        assertThat(failure.get("peak_utilisation").asDouble()).isGreaterThanOrEqualTo(0.7 * 4 / 3 - 1e-9);
        assertThat(simulate("failure", flags)).isEqualTo(failure);
        assertThat(simulate("availability", flags)
                        .at("/chances/3/loses_all_copies/chance")
                        .asDouble())
                .isOne();
    }

    @ParameterizedTest
    @CsvSource({"--algorithm maglev, table_size", "--algorithm multi-probe, probes", "--algorithm jump, points"})
    void balanceTunesWhatThePlacementHas(String flags, String option) {
        JsonNode curve = simulate("balance", flags).get("curve");
        JsonNode last = curve.get(curve.size() - 1);
        assertThat(last.get("lookup_ns").asLong()).isPositive();
        assertThat(last.get(option).asInt())
                .isGreaterThan(curve.get(0).get(option).asInt());
        assertThat(last.get("stddev_over_mean").asDouble()).isLessThan(0.2);
    }

    @Test
    void aRackDiesAndAHotKeyIsNamed() {
        assertThat(Cli.run("simulate", "failure", "--servers", RACKS, "--fail-rack", "east", "--utilisation", 0.5)
                        .prose())
                .startsWith("Losing db-1, db-2 and db-3 at 50.0% utilisation")
                .contains("nothing cascades");
        assertThat(Cli.runWithInput("star\u001b\t90\nb\nc\n", "simulate", "failure", "--servers", CACHE, "--keys", "-")
                        .prose())
                .contains("star\uFFFD 97.8% 3.91× no placement can spread it");
    }

    @ParameterizedTest
    @CsvSource({"1TB, 100MB/s, 1e12, 1e8", "2 GiB, 1Gbit/s, 2147483648, 1.25e8", "5000, 1kb, 5000, 1000"})
    void aPlanGivesBytesAndTime(String size, String rate, double bytes, double bytesASecond) {
        JsonNode plan = Cli.run("plan", "--servers", CACHE, "--add", "x", "--data-size", size, "--rate", rate, "--json")
                .json();
        double moved = plan.get("moved").asDouble() * bytes;
        assertThat(plan.at("/transfer/nodes/0/bytes_received").asDouble()).isCloseTo(moved, within(1.0));
        assertThat(plan.at("/transfer/seconds").asDouble()).isCloseTo(moved / bytesASecond, within(1e-6));
    }

    @Test
    void badInputIsRefused() {
        Cli.run("simulate").assertRefused("subcommand");
        Cli.run("simulate", "balance", "--servers", CACHE, "--zipf", 1, "--samples", Integer.MAX_VALUE)
                .assertRefused("up to 20000000 keys");
        Cli.run("simulate", "failure", "--servers", CACHE, "--utilisation", 70).assertRefused("a fraction");
        Cli.run("simulate", "failure", "--servers", CACHE, "--fail", "x").assertRefused("no node named x");
        Cli.run("simulate", "failure", "--servers", CACHE, "--fail-rack", "x").assertRefused("no node is in rack x");
        Cli.run("simulate", "availability", "--servers", CACHE, "-k", 5).assertRefused("from 1 to 4");
        Cli.run("simulate", "balance", "--servers", CACHE, "--zipf", 1, "--keys", "-")
                .assertRefused("one workload");
        Cli.run("plan", "--servers", CACHE, "--add", "x", "--rate", "1MB/s").assertRefused("--data-size");
        Cli.run("plan", "--servers", CACHE, "--add", "x", "--data-size", "1Gb").assertRefused("bits or bytes");
    }

    private static JsonNode simulate(String scenario, String flags) {
        List<Object> args =
                new ArrayList<>(List.of("simulate", scenario, "--servers", CACHE, "--samples", 20_000, "--json"));
        args.addAll(List.of(flags.split(" ", -1)));
        return Cli.run(args.toArray()).json();
    }
}
