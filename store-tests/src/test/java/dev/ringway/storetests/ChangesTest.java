package dev.ringway.storetests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Seating;
import dev.ringway.formats.TextFile;
import dev.ringway.formats.map.MapFile;
import dev.ringway.plan.SlotTable;
import dev.ringway.testing.Await;
import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The life of one store of real processes. Each test goes on from the last, since every move takes seconds. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ChangesTest {
    private static final Ballast SMALL = new Ballast("small:", 8000, 600);
    private static final Ballast LARGE = new Ballast("large:", 200, 40_000);

    @AutoClose
    private static final LocalCluster CLUSTER = new LocalCluster(2);

    @AfterEach
    void nothingIsLost() {
        try (RespClient client = CLUSTER.client(1)) {
            SMALL.verify(client);
            LARGE.verify(client);
        }
    }

    @Test
    @Order(1)
    void aSmallStoreGainsCopiesAsItGrows() {
        CLUSTER.up();
        try (RespClient client = CLUSTER.client(1)) {
            SMALL.write(client);
            LARGE.write(client);
        }
        assertThat(up("--nodes", "3", "--throttle", "none")).contains("makes 16,384 copies of slots", "node-3");
        assertThat(CLUSTER.info(3, "slots_held")).isEqualTo(SlotTable.SLOTS);
    }

    @Test
    @Order(2)
    void growingCostsClientsNothingCopiesOnlyThePlanAndFreesTheSources() throws InterruptedException {
        long epoch = map().epoch();
        long copiedBefore = copied(3);
        long keysBefore = total(3, "keys_copied");
        long diskBefore = diskBytes(1);
        SlotTable before = (SlotTable) map().placement();
        try (Workload load = new Workload(CLUSTER, 3, "grow:");
                RespClient old = CLUSTER.clusterClient(1)) {
            load.awaitProgress();
            assertThat(up("--nodes", "4", "--throttle", "none")).containsPattern("Copied .* of about .* slots");
            load.awaitProgress();
            load.verify();
            assertThat(load.errors()).as("%s", load.errorReplies()).isZero();

            SlotTable after = (SlotTable) map().placement();
            String moved = IntStream.range(0, SMALL.keys())
                    .mapToObj(key -> SMALL.prefix() + key)
                    .filter(key -> before.owner(key).name().equals("node-1")
                            && after.owner(key).name().equals("node-4"))
                    .findFirst()
                    .orElseThrow();
            String redirect = "-MOVED " + SlotTable.slotOf(moved) + " 127.1.0.1:" + CLUSTER.port(4);
            assertThat(old.text("set", moved, "astray")).isEqualTo(redirect);

            long planned = keysOn(after, SMALL) * SMALL.valueBytes() + keysOn(after, LARGE) * LARGE.valueBytes();
            assertThat(copied(4) - copiedBefore).isBetween(planned, planned * 11 / 10);
            assertThat(total(4, "keys_copied") - keysBefore).isLessThan(SMALL.keys());
        }
        assertThat(map().epoch()).isGreaterThan(epoch);
        assertThat(cluster("status", "--json")).contains("\"epoch\":" + map().epoch(), "\"name\":\"node-4\"");
        Await.until("a quarter of the disk space is back", () -> diskBytes(1) < diskBefore * 0.85);
    }

    private static long keysOn(SlotTable table, Ballast ballast) {
        return IntStream.range(0, ballast.keys())
                .filter(key -> table.replicas(ballast.prefix() + key, 3)
                        .contains(table.topology().node("node-4")))
                .count();
    }

    @Test
    @Order(3)
    void aFlappingNodeMovesNothing() throws InterruptedException {
        long epoch = map().epoch();
        long copied = copied(4);
        try (Workload load = new Workload(CLUSTER, 1, "flap:")) {
            for (int flap = 0; flap < 2; flap++) {
                CLUSTER.signal("STOP", 4);
                Await.until("it is missed", () -> CLUSTER.info(1, "members_down") == 1);
                CLUSTER.signal("CONT", 4);
                Await.until("it is back", () -> CLUSTER.info(1, "members_down") == 0);
            }
            load.verify();
        }
        assertThat(map().epoch()).isEqualTo(epoch);
        assertThat(copied(4)).isEqualTo(copied);
    }

    @Test
    @Order(4)
    void aChangeOutlivesItsCommandAndAnyNodeAndCanBeAborted() throws InterruptedException {
        ClusterMap before = map();
        try (Workload load = new Workload(CLUSTER, 3, "abort:")) {
            try (Program command = Program.start(command("remove", "node-4", "--throttle", "150kB/s"))) {
                command.awaitOutput("Copied");
            }
            awaitFlips();
            CLUSTER.kill(2);
            awaitFlips();
            cluster("throttle", "pause");
            CLUSTER.kill(1, 3, 4);
            assertThat(up()).contains("paused");
            load.awaitProgress();
            cluster("throttle", "150kB/s");
            awaitFlips();

            assertThat(cluster("abort")).contains("To abort remove node-4, the store makes");
            load.awaitProgress();
            load.verify();
        }
        assertThat(map().placement()).isEqualTo(before.placement());
        assertThat(new Seating(map()).unsettled()).isEmpty();
    }

    private static void awaitFlips() {
        long left = new Seating(map()).unsettled().count();
        Await.until(
                "more slots have moved", () -> new Seating(map()).unsettled().count() < left);
    }

    @Test
    @Order(5)
    void aDeadNodeIsReplacedAndCannotComeBackAndALiveOneLeavesByItself() throws InterruptedException {
        CLUSTER.kill(4);
        // The death itself may cost a forwarded write its answer. The change must not.
        Await.until("the others have taken over", () -> total(3, "slots_serving") == SlotTable.SLOTS);
        try (Workload load = new Workload(CLUSTER, 3, "dead:")) {
            String address = "127.0.0.1:" + CLUSTER.port(5);
            try (Program command =
                    Program.start(command("replace", "node-4", "node-5", "--address", address, "--throttle", "none"))) {
                command.awaitOutput("Waiting for node-5 to start");
                up();
                assertThat(command.awaitExit()).as(command.output()).isZero();
            }
            cluster("remove", "node-5", "--throttle", "none");
            load.awaitProgress();
            load.verify();
            assertThat(load.errors()).as("%s", load.errorReplies()).isZero();
        }
        Await.until("it has stopped", () -> !Files.exists(CLUSTER.folderOf(5).resolve("pid")));
        assertThat(diskBytes(5)).isLessThan(diskBytes(1) / 10);
        try (Program late = CLUSTER.run(5)) {
            assertThat(late.awaitExit()).isOne();
            assertThat(late.output()).contains("has left the store");
        }
    }

    @Test
    @Order(6)
    void slotsThatLostMostCopiesStayDownUntilTheLossIsAccepted() throws IOException {
        Await.until(
                "every copy is whole",
                () -> total(3, "slots_short_of_copies") + total(3, "hints") == 0
                        && total(3, "slots_serving") == SlotTable.SLOTS);
        CLUSTER.kill(2, 3);
        for (int node : List.of(2, 3)) {
            Files.move(CLUSTER.folderOf(node), CLUSTER.folder().resolve("lost-" + node));
        }
        try (Program wiped = Program.start(upCommand())) {
            assertThat(wiped.awaitExit()).isOne();
            assertThat(wiped.output()).containsPattern("'ringway cluster replace (node-.) \\1 --map /\\S+map.json'");
        }
        CLUSTER.kill(2, 3);
        assertThat(cluster("replace", "node-2", "node-2")).contains("Now start node-2");
        try (Program fresh = CLUSTER.run(2);
                RespClient client = CLUSTER.client(1)) {
            fresh.awaitOutput("is connected");
            assertThat(client.text("get", SMALL.prefix() + 0)).startsWith("-CLUSTERDOWN");
            assertThat(cluster("accept-loss", "node-2", "node-3", "--throttle", "none"))
                    .contains("In 16,384 slots only a minority", "Now start node-3");
            up();
            assertThat(map().roster().orElseThrow().members()).hasSize(3);

            // The two new disks alone must now have everything.
            CLUSTER.kill(1);
            try (RespClient second = CLUSTER.client(2)) {
                SMALL.verify(second);
            }
        }
        up();
    }

    private static ClusterMap map() {
        return MapFile.parse(TextFile.read(CLUSTER.folder().resolve("map.json")));
    }

    private static long copied(int nodes) {
        return total(nodes, "bytes_copied");
    }

    private static long total(int nodes, String figure) {
        return IntStream.rangeClosed(1, nodes)
                .mapToLong(node -> CLUSTER.info(node, figure))
                .sum();
    }

    private static long diskBytes(int node) {
        return Stream.of(CLUSTER.folderOf(node).resolve("rocksdb").toFile().listFiles())
                .mapToLong(File::length)
                .sum();
    }

    private static String up(String... arguments) {
        return Program.run(upCommand(arguments));
    }

    private static ProcessBuilder upCommand(String... arguments) {
        return with(CLUSTER.command("up", "--dir", CLUSTER.folder().toString()), arguments);
    }

    private static String cluster(String... arguments) {
        return Program.run(command(arguments));
    }

    private static ProcessBuilder command(String... arguments) {
        Path map = CLUSTER.folder().resolve("map.json");
        return with(CLUSTER.command("cluster", "--map", map.toString()), arguments);
    }

    private static ProcessBuilder with(ProcessBuilder builder, String... arguments) {
        builder.command().addAll(List.of(arguments));
        return builder;
    }
}
