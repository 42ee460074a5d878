package dev.ringway.cli.planning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ringway.cli.Cli;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Topology;
import dev.ringway.testing.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class PlanningCommandsTest {
    private static final Path CACHE = Checkout.path("examples/cache.csv");
    private static final Path RACKS = Checkout.path("examples/racks.csv");
    private static final Placement RING = Placements.ring(Topology.named("cache-1", "cache-2", "cache-3", "cache-4"));
    private static final String KEYS =
            IntStream.range(0, 30_000).mapToObj(i -> "clé:" + i + "\n").collect(Collectors.joining());

    @TempDir
    Path folder;

    @Test
    void locateAgreesWithTheLibrary() {
        assertThat(Cli.runWithInput(KEYS, "locate", "--servers", CACHE, "@first", "--keys", "-")
                        .text())
                .isEqualTo(("@first\n" + KEYS)
                        .lines()
                        .map(key -> key + "\t" + RING.owner(key) + "\n")
                        .collect(Collectors.joining()));
        assertThat(Cli.run("locate", "--servers", CACHE, "--replicas", 2, "k").text())
                .isEqualTo("k\t" + RING.owner("k") + "," + RING.replicas("k", 2).get(1) + "\n");
        assertThat(Cli.run("locate", "--servers", CACHE, "--json", "\"")
                        .json()
                        .at("/0/owners/0")
                        .asString())
                .isEqualTo(RING.owner("\"").name());
    }

    @Test
    void planSaysWhatMovesFromWhomToWhom() {
        JsonNode plan = Cli.run("plan", "--servers", CACHE, "--add", "cache-5", "--json")
                .json();
        assertThat(plan.get("minimum").asDouble()).isCloseTo(0.2, within(1e-12));
        assertThat(plan.get("moved").asDouble())
                .isCloseTo(plan.at("/after/nodes/4/share").asDouble(), within(1e-12));
        assertThat(plan.get("flows").findValuesAsString("to")).hasSize(4).containsOnly("cache-5");
        assertThat(plan.at("/before/max_over_mean").asDouble()).isBetween(1.0, 1.1);
        assertThat(Cli.run("plan", "--servers", CACHE, "--add", "cache-5").prose())
                .startsWith("Adding cache-5 moves 22.1% of the keys; the least for an even result is 20.0%.")
                .contains("Shares are exact.", "cache-2 cache-5 6.3% █");
    }

    @Test
    void realKeysAndTheirWeightsAreCounted() {
        String other = KEYS.lines()
                .filter(key -> !RING.owner(key).equals(RING.owner("hot")))
                .findFirst()
                .orElseThrow();
        String keys = "hot\t9\n" + other + "\n";
        JsonNode shares = Cli.runWithInput(keys, "inspect", "--servers", CACHE, "--keys", "-", "--json")
                .json();
        assertThat(shares.get("max_over_mean").asDouble()).isCloseTo(3.6, within(1e-9));
        assertThat(shares.get("basis").asString()).isEqualTo("keys");
        JsonNode plan = Cli.runWithInput(
                        keys, "plan", "--servers", CACHE, "--remove", RING.owner("hot"), "--keys", "-", "--json")
                .json();
        assertThat(plan.get("moved").asDouble()).isCloseTo(0.9, within(1e-9));
    }

    @Test
    void aMapCarriesJumpsHistoryToTheNextCommand() throws IOException {
        Path map = folder.resolve("map.json");
        assertThat(Cli.run("plan", "--servers", CACHE, "--algorithm", "jump", "--remove", "cache-2")
                        .prose())
                .contains("seeded sample", "Keep the map that --out writes");
        Cli.run("plan", "--servers", CACHE, "--algorithm", "jump", "--remove", "cache-2", "--out", map)
                .text();
        assertThat(Cli.runWithInput(KEYS, "locate", "--servers", map, "--keys", "-")
                        .text()
                        .lines())
                .containsAll(Cli.runWithInput(KEYS, "locate", "--servers", CACHE, "--algorithm", "jump", "--keys", "-")
                        .text()
                        .lines()
                        .filter(line -> !line.endsWith("cache-2"))
                        .limit(300)
                        .toList());
        Cli.run("locate", "--servers", map, "--hash", "fnv1a", "k").assertRefused("map.json", "jump");
        Files.writeString(map, Files.readString(map).substring(0, 120));
        Cli.run("locate", "--servers", map, "k").assertRefused("map.json:");
    }

    @Test
    void maxMovedFailsThePlanAndWritesNoMap() {
        Path map = folder.resolve("map.json");
        Cli tooMuch = Cli.run("plan", "--servers", CACHE, "--add", "x", "--max-moved", 0.1, "--out", map);
        assertThat(tooMuch.status()).isOne();
        assertThat(tooMuch.out()).startsWith("Adding x");
        assertThat(tooMuch.err()).contains("--max-moved allows 10.0%");
        assertThat(map).doesNotExist();
    }

    @Test
    void compareCoversEveryAlgorithmOrSaysWhyNot() {
        Map<String, Double> moved = new HashMap<>();
        Cli.run("compare", "--servers", CACHE, "--add", "cache-5", "--json")
                .json()
                .get("algorithms")
                .forEach(row -> moved.put(
                        row.get("algorithm").asString(), row.get("moved").asDouble()));
        assertThat(moved).containsKeys(Placements.NAMES.toArray(new String[0]));
        assertThat(moved.remove("modulo")).isCloseTo(0.8, within(0.005));
        assertThat(moved.values()).allMatch(share -> share > 0.15 && share < 0.25);
        assertThat(Cli.run("compare", "--servers", RACKS, "--remove", "db-1", "--samples", 1000)
                        .prose())
                .contains("jump cannot honour weights");
        assertThat(Cli.run("compare", "--servers", CACHE, "--to-algorithm", "jump", "--samples", 1000)
                        .prose())
                .contains("under ring to jump");
    }

    @Test
    void unevenRacksAreExplained() {
        assertThat(Cli.run("plan", "--servers", RACKS, "--replicas", 3, "--remove", "db-3")
                        .prose())
                .contains("Even at best, db-1 holds 1.67× its fair share");
    }

    @Test
    void longTablesAreCutUnlessAllIsAsked() throws IOException {
        Path many = Files.write(
                folder.resolve("many"),
                IntStream.range(0, 1000).mapToObj(i -> "n" + i).toList());
        assertThat(Cli.run("inspect", "--servers", many).text())
                .contains("and 976 more")
                .hasLineCount(37);
        assertThat(Cli.run("inspect", "--servers", many, "--all").text()).contains(" n0 ", " n999 ");
    }

    @Test
    void badInputGetsStatus2AndItsCause() throws IOException {
        Path empty = Files.writeString(folder.resolve("empty"), "");
        Cli.run("inspect", "--servers", empty).assertRefused(empty + ":1: the file is empty");
        Cli.run("inspect", "--servers", folder.resolve("none")).assertRefused("none: no such file");
        Cli.run("inspect", "--servers", folder).assertRefused(folder + ": Is a directory");
        Cli.run("inspect", "--servers", CACHE, "--keys", empty).assertRefused(empty + ": there are no keys");
        Cli.run("inspect", "--servers", CACHE, "--replicas", 5).assertRefused("cache.csv", "5 replicas need 5 nodes");
        Cli.run("inspect", "--servers", RACKS, "--algorithm", "jump").assertRefused("racks.csv:4: jump cannot honour");
        Cli.run("inspect", "--servers", CACHE, "--algorithm", "jump", "--points", 9)
                .assertRefused("no option 'points'");
        Cli.run("inspect", "--servers", CACHE, "--algorithm", "rung").assertRefused("'rung'", "rendezvous");
        Cli.run("inspect", "--servers", CACHE, "--points", 20_000_000).assertRefused("the limit is 50000000");
        Cli.run("plan", "--servers", CACHE, "--remove", "Cache-1").assertRefused("cache.csv", "did you mean cache-1?");
        Cli.run("plan", "--servers", CACHE, "--add", "cache-2").assertRefused("cache.csv:3:", "already a node");
        Cli.run("plan", "--servers", CACHE, "--weight", "cache-1=-2").assertRefused("'-2' is not a number");
        Cli.run("plan", "--servers", CACHE, "--remove", "cache-1", "--replicas", 4)
                .assertRefused("only 3");
        Cli.run("plan", "--servers", CACHE, "--add", "x", "--max-moved", 25).assertRefused("a fraction");
        Cli.run("plan", "--servers", CACHE, "--add", "x", "--max-moved", "25%").assertRefused("such as 0.25");
        Cli.run("plan", "--servers", CACHE, "--add", "x,y").assertRefused("repeat --add");
        Cli.run("plan", "--servers", CACHE).assertRefused("name a change");
        Cli.run("locate", "--servers", CACHE).assertRefused("name some keys");
        Cli.run("plna").assertRefused("'plna'", "plan");
    }

    @Test
    void helpListsTheCommandsAndTheirFlags() {
        assertThat(Cli.run().text()).contains("locate", "inspect", "plan", "compare", "Exit status");
        assertThat(Cli.run("plan", "--help").text()).contains("--servers", "--max-moved", "Example:");
    }
}
