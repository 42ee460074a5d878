package dev.ringway.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cli.Cli;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Registration;
import dev.ringway.cluster.Roster;
import dev.ringway.cluster.Seating;
import dev.ringway.cluster.StoreChange;
import dev.ringway.cluster.Throttle;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.Follower;
import dev.ringway.membership.StoreCluster;
import dev.ringway.membership.home.Home;
import dev.ringway.plan.SlotTable;
import dev.ringway.testing.Await;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.HomeServer;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What the commands do to a store's map. Its nodes are only registered, so no change moves unless a test steps it. */
class StoreChangeCommandTest {
    private final Map<String, Follower> running = new HashMap<>();
    private Path map;
    private String where;
    private Home home;
    private Cluster store;

    @BeforeEach
    void makeStore(@TempDir Path folder) throws IOException {
        map = folder.resolve("map.json");
        makeStore(folder, map.toString(), "h:");
    }

    /** Each node's address is the prefix and a digit. */
    private void makeStore(Path folder, String place, String prefix) throws IOException {
        where = place;
        Path servers = Files.writeString(
                folder.resolve("servers.csv"),
                "name,address,rack\na,h:1,east\nb,h:2,west\nc,h:3,north\nd,h:4,north\n".replace("h:", prefix));
        cluster("init", "--servers", servers, "--algorithm", "slots", "--replicas", 3)
                .text();
        home = Home.open(where);
        store = new Cluster(home);
        ClusterMap first = store.map();
        Roster roster = Roster.of((SlotTable) first.placement());
        for (Roster.Member member : roster.members()) {
            roster = roster.enrolling(member, "disk-" + member.id());
        }
        store.edit(first, first.next(first.placement(), roster), "enrol", "first starts", 0);
        for (String name : List.of("a", "b", "c", "d")) {
            Registration node = Registration.observer(name).withDetail("slot_bytes", "1000");
            running.put(name, Follower.start(home, node, (next, held) -> held.run()));
        }
        Await.until("all are registered", () -> store.state().processes().size() == 4);
    }

    @AfterEach
    void stopAll() {
        running.values().forEach(Follower::close);
        home.close();
    }

    private void stop(String name) {
        running.entrySet().stream()
                .filter(node -> node.getKey().equals(name))
                .forEach(node -> node.getValue().close());
    }

    private Cli cluster(Object... args) {
        return Cli.run(Stream.of(List.of("cluster"), List.of(args), List.of("--map", where))
                .flatMap(List::stream)
                .toArray());
    }

    private static void assertFailed(Cli run, String part) {
        assertThat(run.err()).contains(part).doesNotContain("Exception");
        assertThat(run.status()).isOne();
    }

    private StoreChange underWay() {
        return store.map().storeChange().orElseThrow();
    }

    @Test
    void aChangeThatWouldHarmTheStoreIsRefusedAndLeavesTheMapAlone() throws IOException {
        String before = Files.readString(map);
        cluster("remove", "c", "d").assertRefused("3 replicas need 3 nodes");
        cluster("remove", "a").assertRefused("in 3 racks", "would leave 2", "--allow-fewer");
        cluster("weight", "b=0").assertRefused("in 3 racks");
        cluster("replace", "a", "e", "--address", "h:5", "--rack", "west").assertRefused("in 3 racks");
        cluster("add", "e").assertRefused("needs an address");
        cluster("add", "e", "--address", "0.0.0.0:7001").assertRefused("cannot reach e", "listen");
        cluster("add", "e", "--address", "[::]:7001").assertRefused("cannot reach e");
        cluster("add", "e", "--address", "h:1").assertRefused("h:1");
        cluster("add", "h:5", "--throttle", "0").assertRefused("auto, none or pause");
        cluster("add", "h:5", "--over", "1m").assertRefused("--throttle");
        cluster("accept-loss", "nobody").assertRefused("nobody");
        assertFailed(cluster("replace", "a", "a"), "a is running");
        assertFailed(cluster("replace", "a", "e", "--address", "h:1"), "a is running");
        assertFailed(cluster("accept-loss", "a", "b"), "so its disk is not lost");
        assertFailed(cluster("throttle", "1MB/s"), "no change of a store is under way");
        assertFailed(cluster("abort"), "no change to abort");
        stop("a");
        assertFailed(cluster("accept-loss", "a"), "nothing need be lost");

        JsonNode plan =
                cluster("remove", "a", "--allow-fewer", "--dry-run", "--json").json();
        assertThat(plan.at("/copy/planned_bytes").asLong()).isEqualTo(1000L * SlotTable.SLOTS);
        assertThat(map).hasContent(before);
    }

    @Test
    void noChangeOfAddressesEndsByAdvisingToEmptyTheLastCopies() throws IOException {
        List.of("a", "b", "c", "d").forEach(this::stop);
        Path servers = map.resolveSibling("servers.csv");
        Files.writeString(servers, Files.readString(servers).replace(",h:", ",moved:"));
        assertFailed(cluster("apply", "--servers", servers), "Keep their data folders");
        assertFailed(cluster("replace", "a", "a", "--address", "moved:1"), "Keep their data folders");
        assertThat(store.map().storeChange()).isEmpty();

        assertThat(cluster("replace", "a", "a").err()).contains("Keep whatever the old one holds");
        assertFailed(cluster("replace", "b", "b"), "without a, b");
    }

    @Test
    void aRepeatResumesAndOnlyARepairTakesOver() {
        cluster("add", "h:5", "--rack", "east", "--no-wait").text();
        long begun = underWay().begun();
        cluster("add", "h:5", "--rack", "east", "--no-wait", "--throttle", "2MB/s")
                .text();
        assertThat(underWay().begun()).isEqualTo(begun);
        assertThat(underWay().throttle()).isEqualTo(new Throttle(2_000_000));
        assertFailed(cluster("weight", "a=2"), "another change is under way");
        assertFailed(cluster("remove", "d"), "another change is under way");
        assertFailed(cluster("resume", "--timeout", "0"), "Waiting for h:5 to start");

        stop("d");
        assertThat(cluster("replace", "d", "d").err()).contains("Now start d");
        cluster("replace", "d", "d").text();
        assertThat(store.map().roster().orElseThrow().lastId()).isEqualTo(6);
        assertThat(underWay().leaving()).containsExactly(4L);
        assertThat(store.map().placement().topology().contains("h:5")).isTrue();
    }

    @Test
    void anAbortNeverSendsSlotsBackToADeadNode() {
        stop("d");
        cluster("remove", "d", "--no-wait").text();
        int slot = new Seating(store.map()).unsettled().findFirst().orElseThrow();
        StoreCluster nodes = new StoreCluster(store);
        nodes.step(store.map(), seating -> seating.step(List.of(), List.of(slot)));
        cluster("abort", "--dry-run").text();
        nodes.step(store.map(), seating -> seating.step(List.of(new Seating.Copied(slot, 2, 0)), List.of()));
        int lostByD = store.map().roster().orElseThrow().runs().stream()
                .filter(run -> run.epoch() == 3)
                .mapToInt(run -> run.slots().size())
                .sum();
        assertThat(lostByD).isOne();
        assertFailed(cluster("abort"), "go back to d");
    }

    @Test
    void aMapFromAnOldCopyIsNotChanged() throws IOException {
        byte[] old = Files.readAllBytes(map);
        cluster("remove", "d", "--no-wait").text();
        Await.until("a node has it", () -> store.state().processes().get(0).epoch() == 3);
        Files.write(map, old);
        assertFailed(cluster("remove", "c"), "holds epoch 3");
    }

    @Test
    void aReplacementThatCannotHelpSaysSo() {
        stop("a");
        assertThat(cluster("replace", "a", "a", "--dry-run").prose()).doesNotContain("accept-loss");
        stop("b");
        assertThat(cluster("replace", "a", "a", "--dry-run").prose()).contains("Too few replicas", "accept-loss");
    }

    @Test
    void steeringSaysHowFarTheChangeHasCome() {
        assertThat(cluster("resume").text()).startsWith("No change is under way.\nEpoch 2, 4 nodes.");
        cluster("remove", "d", "--no-wait").text();
        assertThat(cluster("throttle", "pause").prose())
                .startsWith("Under way: remove d. Copied 0 B")
                .contains("Paused");
        assertThat(cluster("throttle", "auto", "--json")
                        .json()
                        .at("/change/slots_left")
                        .asInt())
                .isPositive();
    }

    @Test
    void aNodesOwnCopyOfTheMapIsNeverChanged() throws IOException {
        Path kept = Files.copy(map, map.resolveSibling("last-map.json"));
        Files.createFile(map.resolveSibling("identity.yml"));
        where = kept.toString();
        cluster("remove", "d", "--no-wait").assertRefused("a node's own copy");
        cluster("abort").assertRefused("a node's own copy");
        assertThat(kept).hasSameTextualContentAs(map);
    }

    @Test
    void aRepairWaitsForTheLeaseOfANodeThatHasJustDied(@TempDir Path folder) throws IOException {
        stopAll();
        try (HomeServer etcd = HomeServer.etcd(folder)) {
            // The nodes are registered, but nothing listens on their ports.
            makeStore(folder, etcd.where("store"), "127.0.0.1:" + (Ports.freeRun(20) / 10 + 1));
            String launcher = Checkout.path("ringway").toString();
            try (Program replace = Program.start(folder, launcher, "cluster", "replace", "d", "d", "--map", where)) {
                replace.awaitOutput("There is no answer from d");
                stop("d");
                assertThat(replace.awaitExit()).as(replace.output()).isZero();
                assertThat(underWay().leaving()).containsExactly(4L);
            } finally {
                stopAll();
            }
        }
    }
}
