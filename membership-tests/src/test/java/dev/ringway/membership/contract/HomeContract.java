package dev.ringway.membership.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.cluster.Change;
import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Event;
import dev.ringway.cluster.Handover;
import dev.ringway.cluster.Registration;
import dev.ringway.formats.map.MapFile;
import dev.ringway.membership.ChangeRefusedException;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.Follower;
import dev.ringway.membership.Proposal;
import dev.ringway.membership.home.Access;
import dev.ringway.membership.home.Home;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Topology;
import dev.ringway.plan.Planner;
import dev.ringway.router.Router;
import dev.ringway.testing.Await;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.Program;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What holds in every home. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class HomeContract {
    static final Access PATIENT =
            Access.DEFAULT.withTimeout(Duration.ofSeconds(60)).withLease(Duration.ofSeconds(60));
    static final Placement TWO = Placements.ring(Topology.named("a", "b"));

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    String name;
    Home home;
    Cluster cluster;

    /** Returns the place of the map with that name. */
    abstract String where(String name);

    static Change add(String node) {
        return new Change.Add(Node.of(node));
    }

    <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }

    Home open() {
        return closing(Home.open(where(name), PATIENT));
    }

    Program process(String... args) {
        return closing(Program.start(new ProcessBuilder(Checkout.java(
                List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"), OtherProcess.class.getName(), args))));
    }

    List<String> registered() {
        return cluster.state().processes().stream().map(Registration::name).toList();
    }

    @BeforeEach
    void openHome() {
        name = UUID.randomUUID().toString();
        home = open();
        cluster = new Cluster(home);
        Await.until("the home answers", () -> home.read().isEmpty());
    }

    @AfterEach
    void closeAll() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    @Test
    void aWatcherThatThrowsIsStillToldAndSoAreTheOthers() throws InterruptedException {
        cluster.init(TWO);
        AtomicInteger hints = new AtomicInteger();
        closing(home.watch(() -> {
            hints.incrementAndGet();
            throw new AssertionError("on purpose");
        }));
        Router router = closing(Router.follow(home));
        for (String node : List.of("c", "d")) {
            int before = hints.get();
            long epoch = cluster.change(add(node)).epoch();
            Await.until("both hear of epoch " + epoch, () -> hints.get() > before && router.epoch() == epoch);
        }
    }

    @Test
    void aMapIsMadeOnceAndReadBack() {
        assertThatThrownBy(cluster::map).hasMessageContaining("there is no map here");
        ClusterMap first = cluster.init(TWO);
        assertThatThrownBy(() -> new Cluster(open()).init(TWO)).isInstanceOf(ChangeRefusedException.class);
        assertThat(home.create(new byte[] {1})).isFalse();
        assertThat(open().read().orElseThrow()).isEqualTo(MapFile.toBytes(first));
    }

    @Test
    void ofTwoChangesPlannedOnOneEpochOnlyOneIsMade() {
        ClusterMap first = cluster.init(TWO);
        Home.Snapshot stale = open().snapshot().orElseThrow();
        assertThat(cluster.commit(Proposal.of(first, add("c")), Duration.ZERO).epoch())
                .isEqualTo(2);
        assertThat(stale.commit().replace(MapFile.toBytes(first.next(TWO)))).isFalse();
        assertThatThrownBy(() -> cluster.commit(Proposal.of(first, add("d")), Duration.ZERO))
                .hasMessage("the change was planned on epoch 1, and the map is now at epoch 2");
    }

    @Test
    void racingProcessesLoseNoChange() throws InterruptedException {
        cluster.init(TWO);
        List<Program> racers = List.of(process("race", where(name), "x"), process("race", where(name), "y"));
        racers.forEach(racer -> racer.awaitOutput("ready"));
        cluster.change(add("go"));
        racers.forEach(racer -> assertThat(racer.awaitExit()).as(racer.output()).isZero());
        ClusterMap last = cluster.map();
        assertThat(last.placement().topology().size()).isEqualTo(3 + 2 * OtherProcess.CHANGES);
        assertThat(last.epoch()).isEqualTo(2 + 2 * OtherProcess.CHANGES);
        assertThat(last.history())
                .extracting(Event::what)
                .doesNotHaveDuplicates()
                .hasSize((int) last.epoch());
    }

    @Test
    void aCommitFailsIfAProcessJoinedSinceItsSnapshot() {
        ClusterMap first = cluster.init(TWO);
        Home.Snapshot before = home.snapshot().orElseThrow();
        closing(open().register("late", "?".getBytes(UTF_8)).orElseThrow());
        assertThat(before.commit().replace(MapFile.toBytes(first.next(TWO)))).isFalse();
        assertThat(cluster.state().awaited()).extracting(Registration::name).containsExactly("late");
    }

    @Test
    void aKeyIsHeldByOneProcessAtATime() {
        cluster.init(TWO);
        Home other = open();
        try (Home.Seat seat = home.register("one", new byte[] {1}).orElseThrow()) {
            assertThat(home.register("one", new byte[] {2})).isEmpty();
            assertThat(other.register("one", new byte[] {2})).isEmpty();
            assertThat(seat.publish(new byte[] {3}) && seat.renew()).isTrue();
            assertThat(other.snapshot().orElseThrow().registrations().get("one"))
                    .containsExactly(3);
        }
        closing(other.register("one", new byte[] {2}).orElseThrow());
    }

    @Test
    void eachStepWaitsForEveryParticipantAndNoObserver() throws InterruptedException {
        ClusterMap first = cluster.init(TWO);
        BlockingQueue<Runnable> unanswered = new LinkedBlockingQueue<>();
        closing(Follower.start(open(), Registration.participant("slow"), (map, held) -> unanswered.add(held)));
        closing(Follower.start(open(), Registration.observer("idle"), (map, held) -> {}));
        unanswered.take().run();
        cluster.commit(Proposal.of(first, add("c")), Duration.ZERO);
        for (Handover.Step step : Handover.Step.values()) {
            Runnable held = unanswered.take();
            assertThat(cluster.advance().awaited())
                    .extracting(Registration::name)
                    .containsExactly("slow");
            assertThat(cluster.map().handover().orElseThrow().step()).isEqualTo(step);
            held.run();
        }
        Await.until(
                "the participant has finished it",
                () -> cluster.map().handover().isEmpty());
        assertThat(cluster.map().epoch()).isEqualTo(4);
        assertThat(cluster.map().placement().topology().contains("c")).isTrue();
    }

    @Test
    void registrationsAreReadWithOrWithoutAMap() {
        assertThat(home.registrations()).isEmpty();
        cluster.init(TWO);
        closing(home.register("a", new byte[] {1}).orElseThrow());
        assertThat(home.registrations()).containsOnlyKeys("a");
    }

    @Test
    void aKilledProcessHoldsNoChangeBack() throws InterruptedException {
        cluster.init(TWO);
        Program worker = process("work", where(name), "a").awaitOutput("gained");
        Await.until("it is registered", () -> registered().equals(List.of("a")));
        worker.kill();
        assertThat(cluster.change(add("c")).placement().topology().size()).isEqualTo(3);
        assertThat(registered()).isEmpty();
    }

    @Test
    void aChangeReachesFiftyWatchersAndStatusShowsIt() throws InterruptedException {
        cluster.init(TWO);
        List<Home> homes = List.of(open(), open(), open());
        List<Router> routers = IntStream.range(0, 50)
                .mapToObj(i -> closing(Router.follow(homes.get(i % homes.size()))))
                .toList();
        cluster.change(add("c"));
        for (Router router : routers) {
            assertThat(router.awaitEpoch(2, Duration.ofSeconds(60))).isTrue();
        }
        Await.until(
                "all hold epoch 2",
                () -> cluster.state().processes().stream()
                                .filter(process -> process.epoch() == 2)
                                .count()
                        == 50);
    }

    @Test
    void aThousandNodesFitWithAChangeUnderWayAndAFullHistory() {
        List<Node> nodes = new ArrayList<>();
        for (int i = 0; i < 1001; i++) {
            nodes.add(new Node(
                    "cache-" + i,
                    "cache-" + i + ".eu-west-1.internal.example.com:6379",
                    1.5 + i % 3,
                    "eu-west-1" + "abc".charAt(i % 3),
                    List.of()));
        }
        Topology thousand = Topology.of(nodes.subList(0, 1000));
        for (Placement placement : List.of(Placements.ring(thousand), Planner.table(thousand, 3))) {
            ClusterMap map = ClusterMap.first("id", placement)
                    .begin(placement.with(Topology.of(nodes)), Duration.ZERO, Instant.now());
            for (int i = 0; i < 2 * ClusterMap.HISTORY_LENGTH; i++) {
                map = map.recording(new Event(1, name, Instant.now(), "u".repeat(999), "add", "n".repeat(999), 0.1));
            }
            byte[] bytes = MapFile.toBytes(map);
            assertThat(bytes.length).isLessThan(home.capacity());
            assertThat(home.create(bytes)
                            || home.snapshot().orElseThrow().commit().replace(bytes))
                    .isTrue();
            assertThat(MapFile.toBytes(cluster.map())).isEqualTo(bytes);
        }
    }
}
