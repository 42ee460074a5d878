package dev.ringway.router;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.cluster.Change;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Registration;
import dev.ringway.formats.map.MapFile;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.Proposal;
import dev.ringway.membership.home.Home;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Topology;
import dev.ringway.testing.Await;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RouterTest {
    private static final Placement TWO = Placements.ring(Topology.named("a", "b"));
    private static final Placement THREE = Placements.ring(Topology.named("a", "b", "c"));
    private static final Change ADD = new Change.Add(Node.of("c"));
    private static final String MOVES = keyOf("a", "c");
    private static final String STAYS = keyOf("a", "a");

    private final List<String> told = new CopyOnWriteArrayList<>();
    private final AtomicBoolean failOnce = new AtomicBoolean();
    private Home home;
    private Cluster cluster;
    private ClusterMap first;

    private static String keyOf(String before, String after) {
        return IntStream.range(0, 999)
                .mapToObj(i -> "key" + i)
                .filter(key -> TWO.owner(key).name().equals(before)
                        && THREE.owner(key).name().equals(after))
                .findFirst()
                .orElseThrow();
    }

    @BeforeEach
    void init(@TempDir Path folder) {
        home = Home.open(folder.resolve("map.json").toString());
        cluster = new Cluster(home);
        first = cluster.init(TWO);
    }

    /** Notes what happens to the key that moves. */
    private Worker worker(String name) {
        return Worker.start(home, name, new Worker.Listener() {
            @Override
            public void gained(Keys keys, long epoch) {
                if (keys.contains(MOVES)) {
                    told.add(name + " gained in " + epoch);
                }
            }

            @Override
            public void lost(Keys keys, long epoch) {
                if (failOnce.getAndSet(false)) {
                    throw new IllegalStateException("cannot save");
                }
                if (keys.contains(MOVES)) {
                    told.add(name + " lost in " + epoch);
                }
            }
        });
    }

    @Test
    void followsTheMapAndJudgesRequests() throws InterruptedException {
        try (Router router = Router.follow(home)) {
            router.onChange(map -> {
                throw new IllegalStateException("a listener's own fault");
            });
            router.onChange(map -> told.add("epoch " + map.epoch()));
            assertThat(router.route(MOVES)).isEqualTo(new Router.Route(Node.of("a"), 1));
            assertThat(router.check("a", MOVES, 2)).isEqualTo(new Verdict.Wait(Verdict.Reason.CALLER_IS_NEWER, 1));
            assertThat(router.awaitEpoch(2, Duration.ofMillis(1))).isFalse();
            cluster.change(ADD);
            Await.until("the listener is told", () -> told.equals(List.of("epoch 2")));
            assertThat(router.check("a", MOVES, 1)).isEqualTo(new Verdict.Redirect(Node.of("c"), 2));
            assertThat(router.check("a", STAYS, 1)).isInstanceOf(Verdict.Serve.class);
            assertThat(router.previousOwner(MOVES)).contains(Node.of("a"));
            assertThat(router.previousOwner(STAYS)).isEmpty();
            assertThat(router.liveReplicas(MOVES, 3, "c"::equals))
                    .isEqualTo(THREE.replicas(MOVES, 3).subList(1, 3));
            assertThat(router.stats()).isEqualTo(new Router.Stats(2, 3, false, 1, 0));
        }
        try (Router late = Router.follow(home)) {
            assertThat(late.previousOwner(MOVES)).contains(Node.of("a"));
        }
    }

    @Test
    void everyKindOfKeyFollowsAHandoverInPortions() throws InterruptedException {
        ClusterMap halfway =
                first.begin(THREE, Duration.ofSeconds(1), Instant.EPOCH).advance(Instant.EPOCH);
        try (Router router = Router.follow(home)) {
            assertThat(router.offer(MapFile.toBytes(halfway), "test")).isTrue();
            assertThat(router.awaitEpoch(3, Duration.ofMinutes(1))).isTrue();
            for (long key = 0; key < 500; key++) {
                Node expected = (TWO.keyHash().hash(key) >= 0 ? THREE : TWO).owner(key);
                assertThat(List.of(router.owner(key), router.owner("" + key), router.owner(("" + key).getBytes(UTF_8))))
                        .containsOnly(expected);
            }
        }
    }

    @Test
    void theOldOwnerFinishesAndReleasesBeforeTheNewOneStarts() throws InterruptedException {
        try (Worker a = worker("a");
                Worker c = worker("c");
                Verdict elsewhere = a.admit(STAYS, 1)) {
            ClusterMap begun;
            try (Verdict open = a.admit(MOVES, 1)) {
                assertThat(open).isInstanceOf(Verdict.Serve.class);
                begun = cluster.commit(Proposal.of(first, ADD), Duration.ZERO);
                Await.until(
                        "only a is awaited",
                        () -> cluster.advance().awaited().size() == 1 && a.map().epoch() == 2);
                assertThat(cluster.advance().awaited())
                        .extracting(Registration::name)
                        .containsExactly("a");
                assertThat(a.admit(MOVES, 1)).isEqualTo(new Verdict.Wait(Verdict.Reason.HANDING_OVER, 2));
                assertThat(c.admit(MOVES, 1)).isEqualTo(new Verdict.Redirect(Node.of("a"), 2));
                assertThat(told).containsExactly("a gained in 1");
                failOnce.set(true);
            }
            cluster.finish(begun, state -> {});
            assertThat(told).containsExactly("a gained in 1", "a lost in 1", "c gained in 3");
            try (Verdict moved = c.admit(MOVES, 1);
                    Verdict overlapping = a.admit(STAYS, 1)) {
                assertThat(moved).isInstanceOf(Verdict.Serve.class);
                assertThat(moved.epoch()).isGreaterThanOrEqualTo(3);
                assertThat(overlapping.epoch()).isEqualTo(elsewhere.epoch());
            }
        }
        assertThat(told).last().asString().startsWith("c lost");
        assertThat(cluster.state().processes()).isEmpty();
    }

    @Test
    void anAbortHandsTheKeysBack() throws InterruptedException {
        try (Worker a = worker("a");
                Worker c = worker("c")) {
            cluster.commit(Proposal.of(first, ADD), Duration.ofHours(16));
            Await.until("the first portion rests", () -> cluster.advance().map().epoch() == 3);
            ClusterMap last = cluster.finish(cluster.abort(cluster.map()), state -> {});
            assertThat(last.placement().topology()).isEqualTo(TWO.topology());
            for (int key = 0; key < 500; key++) {
                try (Verdict atA = a.admit("" + key, 0);
                        Verdict atC = c.admit("" + key, 0)) {
                    assertThat(atA instanceof Verdict.Serve)
                            .isEqualTo(TWO.owner(key).name().equals("a"));
                    assertThat(atC).isInstanceOf(Verdict.Redirect.class);
                }
            }
        }
    }

    @Test
    void twoWorkersCannotShareAName() {
        try (Worker a = worker("a")) {
            assertThatThrownBy(() -> worker("a")).hasMessageContaining("another running process is registered as a");
            assertThat(told).hasSize(1);
            assertThat(cluster.state().processes()).hasSize(1);
        }
    }
}
