package dev.ringway.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cli.Cli;
import dev.ringway.cluster.Registration;
import dev.ringway.membership.Follower;
import dev.ringway.membership.home.Home;
import dev.ringway.testing.Await;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.HomeServer;
import dev.ringway.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ClusterCommandTest {
    @TempDir
    Path folder;

    private Path servers;
    private String map;

    @BeforeEach
    void init() throws IOException {
        servers = Files.writeString(folder.resolve("servers.txt"), "a\nb\nc\nd\n");
        map = folder.resolve("map.json").toString();
        assertThat(cluster("init", "--servers", servers).prose()).contains("Epoch 1, 4 nodes.");
    }

    private Cli cluster(Object... args) {
        List<Object> all = new ArrayList<>(List.of("cluster"));
        all.addAll(List.of(args));
        all.addAll(List.of("--map", map));
        return Cli.run(all.toArray());
    }

    private JsonNode status() {
        return cluster("status", "--json").json();
    }

    private List<String> nodes() {
        return status().get("nodes").findValuesAsString("name");
    }

    private static void assertFailed(Cli run, String... parts) {
        assertThat(run.err()).contains(parts).doesNotContain("Exception", "  at ");
        assertThat(run.status()).isEqualTo(1);
    }

    @Test
    void eachChangeIsOneEpochAndOneLineOfHistory() {
        JsonNode added =
                cluster("add", "e", "--address", "10.0.0.5:1", "--json").json();
        assertThat(added.get("epoch").asInt()).isEqualTo(2);
        assertThat(added.get("moved").asDouble())
                .isEqualTo(Cli.run("plan", "--servers", servers, "--add", "e", "--json")
                        .json()
                        .get("moved")
                        .asDouble());
        assertThat(cluster("weight", "e=2").prose()).contains("The map is now at epoch 3.");
        assertThat(cluster("weight", "e=2").prose()).contains("stays at epoch 3.");
        cluster("replace", "e", "f").text();
        cluster("remove", "a", "b").text();
        assertThat(nodes()).containsExactly("c", "d", "f");
        assertThat(status().at("/nodes/2/weight").asInt()).isEqualTo(2);
        cluster("apply", "--servers", servers).text();
        JsonNode history = cluster("history", "--json").json().get("history");
        assertThat(history.findValuesAsString("what"))
                .containsExactly(
                        "init with 4 nodes",
                        "add e",
                        "weight e=2",
                        "replace e with f",
                        "remove a, b",
                        "apply servers.txt");
        assertThat(history.at("/1/by").asString()).startsWith(System.getProperty("user.name") + "@");
        assertThat(cluster("history").text()).contains("remove a, b");
        assertThat(Cli.run("cluster", "--map", map, "status").prose()).contains("Epoch 6");
    }

    @Test
    void whatIsRefusedLeavesTheMapAsItWas() throws IOException {
        byte[] before = Files.readAllBytes(Path.of(map));
        assertThat(cluster("add", "e", "--dry-run").prose()).contains("Adding e moves", "dry run");
        assertFailed(cluster("add", "e", "--expect-epoch", 7), "epoch 1", "--expect-epoch is 7");
        assertFailed(cluster("init", "--servers", servers), "exists already");
        assertFailed(cluster("abort"), "no change to abort");
        cluster("add", "a").assertRefused("already a node named a");
        cluster("remove", "x").assertRefused("no node named x");
        cluster("remove", "a", "b", "c", "d").assertRefused("no nodes");
        cluster("replace", "a", "b").assertRefused("two nodes are named b");
        cluster("weight", "a=heavy").assertRefused("'heavy'");
        cluster("add", "e", "--over", "soon").assertRefused("'soon' is not a time");
        cluster("status", "--html", map).assertRefused("would overwrite");
        assertThat(Path.of(map)).hasBinaryContent(before);
    }

    @Test
    void aBadPlaceOrMapIsNamedAndAPasswordIsNot() throws IOException {
        Files.writeString(Path.of(map), Files.readString(Path.of(map)).replace("\"d\"", "\"x\""));
        cluster("add", "e").assertRefused("map.json:", "checksum");
        map = folder.resolve("missing.json").toString();
        cluster("status").assertRefused("there is no map here");
        map = "consul://127.0.0.1/ringway";
        cluster("status").assertRefused("zk://");
        map = "etcd://root:s3cret@127.0.0.1:1/ringway";
        assertThat(cluster("status").err()).contains("no user").doesNotContain("s3cret");
        map = "etcd://127.0.0.1:" + Ports.free() + "/ringway";
        assertFailed(cluster("add", "e"), "cannot reach etcd");
        cluster("status", "--map-ca", servers).assertRefused("no certificate");
    }

    @Test
    void racingCommandsAllSucceedUnlessTheyExpectAnEpoch() {
        assertThat(IntStream.range(0, 6)
                        .parallel()
                        .map(i -> cluster("add", "x" + i, "--expect-epoch", 1).status())
                        .sum())
                .isEqualTo(5);
        IntStream.range(0, 6).parallel().forEach(i -> cluster("add", "y" + i).text());
        assertThat(nodes()).hasSize(11);
    }

    @Test
    void aStuckChangeNamesWhoIsAwaitedAndCanBeResumedOrAborted() {
        List<Runnable> unanswered = new CopyOnWriteArrayList<>();
        try (Follower stuck = Follower.start(
                Home.open(map), Registration.participant("proxy-1"), (next, held) -> unanswered.add(held))) {
            assertFailed(cluster("add", "e", "--timeout", "0.1s"), "waiting for proxy-1", "stays under way");
            assertThat(cluster("status").prose()).contains("Under way: add e", "waiting for proxy-1", "e joining");
            assertThat(status().at("/change/awaited/0").asString()).isEqualTo("proxy-1");
            assertFailed(cluster("add", "f"), "another change is under way");

            assertThat(answering(unanswered, "add", "e", "--expect-epoch", 1).prose())
                    .contains("now at epoch 4");
            cluster("remove", "a", "--no-wait").text();
            answering(unanswered, "abort").text();
            assertThat(nodes()).containsExactly("a", "b", "c", "d", "e");
            assertThat(answering(unanswered, "remove", "e", "--over", "1s", "--json")
                            .json()
                            .get("outcome")
                            .asString())
                    .isEqualTo("done");
            assertThat(nodes()).containsExactly("a", "b", "c", "d");
        }
    }

    private Cli answering(List<Runnable> unanswered, Object... args) {
        long events = cluster("history", "--json").json().get("history").size();
        CompletableFuture<Cli> run = CompletableFuture.supplyAsync(() -> cluster(args));
        if (args[0].equals("abort")) {
            Await.until(
                    "it has turned",
                    () -> cluster("history", "--json").json().get("history").size() > events);
        }
        Await.until("the command ends", () -> {
            // Only once the command has seen the step, or the participant could finish the change before it.
            if (!args[0].equals("add") || seenByCommand()) {
                unanswered.forEach(Runnable::run);
            }
            return run.isDone();
        });
        return run.join();
    }

    private static boolean seenByCommand() {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .anyMatch(frame -> frame.getClassName().equals(Waiting.class.getName()));
    }

    @Test
    void aSlotTableInEtcdMovesAsItWasPlanned() {
        try (HomeServer etcd = HomeServer.etcd(folder)) {
            map = etcd.where("cache");
            Await.until("it answers", () -> cluster("status").status() == 2);
            cluster("init", "--servers", Checkout.path("examples/racks.csv"), "--algorithm", "slots", "--replicas", 2)
                    .text();
            JsonNode planned = cluster("add", "new", "--dry-run", "--json").json();
            assertThat(cluster("add", "new", "--json").json().get("flows")).isEqualTo(planned.get("flows"));
            assertThat(status().get("epoch").asInt()).isEqualTo(2);
        }
    }
}
