package dev.ringway.membership;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.cluster.Change;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Registration;
import dev.ringway.formats.internal.AtomicFile;
import dev.ringway.formats.map.MapFile;
import dev.ringway.membership.home.Home;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Topology;
import dev.ringway.testing.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FollowerTest {
    private static final Placement TWO = Placements.ring(Topology.named("a", "b"));
    private static final Placement THREE = Placements.ring(Topology.named("a", "b", "c"));
    private static final Change ADD = new Change.Add(Node.of("c"));

    @TempDir
    Path folder;

    private Path file;
    private Home home;
    private Cluster cluster;
    private ClusterMap first;

    @BeforeEach
    void init() {
        file = folder.resolve("map.json");
        home = Home.open(file.toString());
        cluster = new Cluster(home);
        first = cluster.init(TWO);
    }

    private Follower observe(Home where) {
        return Follower.start(where, Registration.observer("client"), (map, held) -> held.run());
    }

    @Test
    void refusesBadMapsAndKeepsTheLastGoodOne() throws Exception {
        ClusterMap second = cluster.change(ADD);
        byte[] third = MapFile.toBytes(second.next(TWO));
        Map<String, byte[]> bad = Map.of(
                "older epoch", MapFile.toBytes(first),
                "another cluster",
                        MapFile.toBytes(ClusterMap.first("other", TWO).next(TWO).next(TWO)),
                "changed apart", MapFile.toBytes(first.next(Placements.ring(Topology.named("a", "x")))),
                "not valid JSON", Arrays.copyOf(third, third.length / 2),
                "checksum", new String(third, UTF_8).replace("\"b\"", "\"B\"").getBytes(UTF_8),
                "empty", new byte[0]);
        try (Follower follower = observe(home)) {
            for (byte[] map : bad.values()) {
                long before = follower.refusals();
                AtomicFile.write(file, map);
                Await.until("it is refused", () -> follower.refusals() == before + 1);
                assertThat(MapFile.toBytes(follower.map())).isEqualTo(MapFile.toBytes(second));
            }
            Files.delete(file);
            Files.write(file, third);
            Await.until("the next good map is taken", () -> follower.map().epoch() == 3);
        }
    }

    @Test
    void anOldCopyPutBackCannotBeChangedIntoAFork() throws Exception {
        cluster.change(ADD);
        try (Follower follower = observe(home)) {
            Await.until(
                    "it is registered", () -> cluster.state().processes().get(0).epoch() == 2);
            AtomicFile.write(file, MapFile.toBytes(first));
            assertThatThrownBy(() -> cluster.change(new Change.Remove("a")))
                    .hasMessageContaining("client holds epoch 2");
            Await.until(
                    "it says why",
                    () -> cluster.state().processes().get(0).refusal().contains("older epoch"));
        }
    }

    @Test
    void followsLinksThatAreSwappedAsKubernetesDoes() throws IOException {
        Path mount = Files.createDirectory(folder.resolve("mount"));
        publish(mount, first);
        Path link = Files.createSymbolicLink(mount.resolve("map.json"), Path.of("..data/map.json"));
        try (Follower follower = observe(Home.open(link.toString()))) {
            publish(mount, first.next(THREE));
            Await.until("epoch 2", () -> follower.map().epoch() == 2);
            publish(mount, first.next(THREE).next(TWO));
            Await.until("epoch 3", () -> follower.map().epoch() == 3);
        }
    }

    private static void publish(Path mount, ClusterMap map) throws IOException {
        Path version = Files.createDirectory(mount.resolve("..v" + map.epoch()));
        Files.write(version.resolve("map.json"), MapFile.toBytes(map));
        Path draft = Files.createSymbolicLink(mount.resolve("..data_tmp"), version.getFileName());
        Files.move(draft, mount.resolve("..data"), StandardCopyOption.ATOMIC_MOVE);
    }

    @Test
    void participantsFinishAChangeThatNobodyDrives() {
        List<String> seen = new CopyOnWriteArrayList<>();
        try (Follower follower = Follower.start(home, Registration.participant("proxy"), (map, held) -> {
            seen.add(map.handover().map(open -> open.step().name()).orElse("at rest"));
            held.run();
        })) {
            assertThat(follower.isRegistered()).isTrue();
            cluster.commit(Proposal.of(first, ADD), Duration.ZERO);
            Await.until("it is over", () -> seen.size() == 4);
            assertThat(seen).containsExactly("at rest", "PREPARE", "SWITCH", "at rest");
            assertThat(follower.map().placement().topology()).isEqualTo(THREE.topology());
        }
    }

    @Test
    void aVetoStopsOnlyChangesThatMoveKeys() throws Exception {
        Registration careful = Registration.participant("proxy").withVeto("it is no cache");
        try (Follower follower = Follower.start(home, careful, (map, held) -> held.run())) {
            assertThatThrownBy(() -> cluster.change(ADD))
                    .hasMessage("proxy refuses a change that moves keys: it is no cache");
            ClusterMap moved =
                    cluster.change(new Change.Replace("a", Node.of("a").withAddress("elsewhere:1")));
            assertThat(moved.placement().topology().node("a").address()).isEqualTo("elsewhere:1");
        }
    }

    @Test
    void resumesFromAKeptMapWhileTheHomeIsGone() throws IOException {
        Files.delete(file);
        try (Follower follower =
                Follower.resume(home, Registration.participant("a"), first, (map, held) -> held.run())) {
            assertThat(follower.map().epoch()).isEqualTo(1);
            assertThat(follower.isRegistered()).isFalse();
            AtomicFile.write(file, MapFile.toBytes(first.next(THREE)));
            Await.until(
                    "it has caught up",
                    () -> follower.isRegistered() && follower.map().epoch() == 2);
        }
    }
}
