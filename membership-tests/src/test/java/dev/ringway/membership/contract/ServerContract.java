package dev.ringway.membership.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Event;
import dev.ringway.membership.ChangeRefusedException;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.Proposal;
import dev.ringway.membership.UnknownOutcomeException;
import dev.ringway.membership.home.Access;
import dev.ringway.membership.home.Home;
import dev.ringway.membership.home.HomeException;
import dev.ringway.membership.home.Tls;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Topology;
import dev.ringway.router.Keys;
import dev.ringway.router.Router;
import dev.ringway.router.Verdict;
import dev.ringway.router.Worker;
import dev.ringway.testing.Await;
import dev.ringway.testing.HomeServer;
import dev.ringway.testing.Program;
import dev.ringway.testing.Relay;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What also holds in a home that is reached over a network. */
abstract class ServerContract extends HomeContract {
    private static final Access HASTY = PATIENT.withTimeout(Duration.ofSeconds(1));

    Path folder;
    HomeServer server;

    abstract HomeServer start();

    /** Starts a server that speaks only TLS, and wants a client's certificate. */
    abstract HomeServer startSecure(Certificates certificates);

    /** Has the server ask for this login from now on, if it must be told. */
    abstract void requireLogin(HomeServer secure, Certificates certificates, String user, String password);

    /** Starts three servers. The first one's traffic with the others goes through relays. */
    abstract Ensemble startEnsemble();

    record Ensemble(List<HomeServer> servers, Runnable isolateFirst, Runnable mend) {}

    @BeforeAll
    void startServer(@TempDir Path shared) {
        folder = shared;
        server = start();
    }

    @AfterAll
    void stopServer() {
        server.close();
    }

    @Override
    String where(String name) {
        return server.where(name);
    }

    Home through(Relay relay, Access access) {
        return closing(Home.open(server.where(relay.port(), name), access));
    }

    @Test
    void lookupsOutliveTheServerAndChangesFailUntilItIsBack() throws InterruptedException {
        ClusterMap first = cluster.init(TWO);
        Router router = closing(Router.follow(open()));
        server.close();
        try {
            Cluster hasty = new Cluster(closing(Home.open(where(name), HASTY)));
            assertThatThrownBy(() -> hasty.commit(Proposal.of(first, add("c")), Duration.ZERO))
                    .isInstanceOf(HomeException.class)
                    .hasMessageStartingWith(where(name) + ": cannot reach");
            assertThat(router.owner("key")).isEqualTo(TWO.owner("key"));
        } finally {
            server.restart();
        }
        Await.until("it is back", () -> cluster.map().epoch() == 1);
        cluster.change(add("d"));
        Await.until("the router follows again", () -> router.epoch() == 2);
    }

    @Test
    void aCommitWhoseReplyIsLostIsMadeOnce() {
        ClusterMap first = cluster.init(TWO);
        Relay relay = closing(new Relay(server.port()));
        relay.loseReplyTo("add newcomer", () -> {
            Await.until("it is stored", () -> cluster.map().epoch() == 2);
            relay.cut();
            relay.mend();
        });
        ClusterMap made =
                new Cluster(through(relay, PATIENT)).commit(Proposal.of(first, add("newcomer")), Duration.ZERO);
        assertThat(made.epoch()).isEqualTo(2);
        assertThat(cluster.map().history()).extracting(Event::kind).containsExactly("init", "add");
    }

    @Test
    void aCommitThatIsNeverAnsweredIsCalledUnknown() {
        ClusterMap first = cluster.init(TWO);
        Relay relay = closing(new Relay(server.port()));
        Thread caller = Thread.currentThread();
        relay.loseReplyTo("add newcomer", () -> {
            Await.until("it is stored", () -> cluster.map().epoch() == 2);
            relay.cut();
            caller.interrupt(); // Spares the test the wait for a late answer.
        });
        Cluster unlucky = new Cluster(through(relay, PATIENT));
        assertThatThrownBy(() -> unlucky.commit(Proposal.of(first, add("newcomer")), Duration.ZERO))
                .isInstanceOfSatisfying(UnknownOutcomeException.class, unknown -> {
                    assertThat(Thread.interrupted()).isTrue();
                    assertThat(cluster.map().history()).extracting(Event::id).contains(unknown.id());
                });
        relay.mend();
    }

    @Test
    void aWorkerThatLosesItsSessionStopsAndComesBack() {
        cluster.init(TWO);
        String key = IntStream.range(0, 99)
                .mapToObj(i -> "key" + i)
                .filter(any -> Placements.ring(Topology.named("a", "b", "c"))
                        .owner(any)
                        .name()
                        .equals("a"))
                .findFirst()
                .orElseThrow();
        Relay relay = closing(new Relay(server.port()));
        List<String> told = new CopyOnWriteArrayList<>();
        Home behind = through(relay, PATIENT.withLease(Duration.ofSeconds(3)));
        Await.until("it is connected", () -> behind.read().isPresent());
        Worker worker = closing(Worker.start(behind, "a", new Worker.Listener() {
            @Override
            public void gained(Keys keys, long epoch) {
                told.add("gained in " + epoch);
            }

            @Override
            public void lost(Keys keys, long epoch) {
                told.add("lost in " + epoch);
            }
        }));
        Await.until("it serves", () -> serves(worker, key));
        relay.cut();
        Await.until("its registration expires", () -> registered().isEmpty());
        assertThat(worker.admit(key, 1)).isEqualTo(new Verdict.Wait(Verdict.Reason.NOT_REGISTERED, 2));
        Await.until("it has released its keys", () -> told.get(told.size() - 1).equals("lost in 2"));
        relay.mend();
        Await.until("it serves again", () -> serves(worker, key));
        assertThat(cluster.map().epoch()).as("a failure alone changes no map").isEqualTo(2);
    }

    private static boolean serves(Worker worker, String key) {
        try (Verdict verdict = worker.admit(key, 0)) {
            return verdict instanceof Verdict.Serve;
        }
    }

    @Test
    void aPausedWorkerIsPassedOverAndWakesWithAnOldToken() throws InterruptedException {
        cluster.init(TWO);
        Program worker = process("work", where(name), "a").awaitOutput("gained in 2");
        worker.signal("STOP");
        cluster.change(add("c"));
        long before = cluster.map().epoch();
        List<Long> tokens = new CopyOnWriteArrayList<>();
        Worker.start(home, "a", new Worker.Listener() {
                    @Override
                    public void gained(Keys keys, long epoch) {
                        tokens.add(epoch);
                    }

                    @Override
                    public void lost(Keys keys, long epoch) {}
                })
                .close();
        assertThat(tokens).as("one that takes its name has a token of its own").containsExactly(before + 1);
        long epoch = before + 2;
        worker.signal("CONT");
        assertThat(worker.awaitOutput("gained in " + epoch).output())
                .containsSubsequence("lost in 2", "gained in " + epoch);
    }

    @Test
    void aMapThatWouldNotFitIsRefusedBeforeItIsSent() {
        Topology longNames = Topology.of(IntStream.range(0, 2000)
                .mapToObj(i -> Node.of("n".repeat(1000) + i))
                .toList());
        assertThatThrownBy(() -> cluster.init(Placements.jump(longNames)))
                .isInstanceOf(ChangeRefusedException.class)
                .hasMessageContaining("the limit here is");
    }

    @Test
    void onlyTheLargerSideOfAPartitionCommits() {
        Ensemble ensemble = startEnsemble();
        Cluster alone = new Cluster(
                closing(Home.open(ensemble.servers.get(0).where(name), PATIENT.withTimeout(Duration.ofSeconds(2)))));
        Home lonely =
                closing(Home.open(ensemble.servers.get(0).where(name), PATIENT.withTimeout(Duration.ofSeconds(2))));
        // It lists all three, and so must find its own way to the larger side.
        String all =
                ensemble.servers.stream().map(one -> "127.0.0.1:" + one.port()).collect(Collectors.joining(","));
        Cluster together = new Cluster(closing(Home.open(where(name).replaceFirst("127[^/]*", all), Access.DEFAULT)));
        eventually(() -> together.init(TWO), () -> together.map().epoch() == 1);
        Home.Snapshot[] early = new Home.Snapshot[1];
        Await.until(
                "the first server has it", () -> (early[0] = lonely.snapshot().orElseThrow()) != null);

        ensemble.isolateFirst.run();
        assertThatThrownBy(() -> early[0].commit().replace(early[0].map())).isInstanceOf(HomeException.class);
        eventually(
                () -> together.commit(Proposal.of(together.map(), add("c")), Duration.ZERO),
                () -> together.map().epoch() == 2);
        assertThatThrownBy(alone::map).isInstanceOf(HomeException.class);

        ensemble.mend.run();
        Await.until("it has caught up", () -> alone.map().placement().topology().contains("c"));
        assertThat(alone.map().epoch()).isEqualTo(2);
    }

    // An election may swallow any one try.
    private static void eventually(Runnable change, Callable<Boolean> made) {
        Await.until("the change is made", () -> {
            try {
                change.run();
                return true;
            } catch (RuntimeException e) {
                return made.call();
            }
        });
    }

    @Test
    void tlsChecksBothSidesAndALoginGuardsTheMap() throws InterruptedException {
        Certificates certificates = new Certificates(folder);
        HomeServer secure = closing(startSecure(certificates));
        requireLogin(secure, certificates, "root", "s3cret-word");
        Tls trusting = Tls.trusting(certificates.authority());
        Tls mutual = trusting.withIdentity(certificates.certificate("client"), certificates.key("client"));
        Home guarded =
                closing(Home.open(secure.where(name), PATIENT.withTls(mutual).withLogin("root", "s3cret-word")));
        Await.until("it answers", () -> guarded.read().isEmpty());
        new Cluster(guarded).init(TWO);
        Router router = closing(Router.follow(guarded));
        new Cluster(guarded).change(add("c"));
        Await.until("the watch fires", () -> router.epoch() == 2);

        Access login = PATIENT.withTimeout(Duration.ofSeconds(2)).withLogin("root", "s3cret-word");
        Tls stranger =
                Tls.trustingSystem().withIdentity(certificates.certificate("client"), certificates.key("client"));
        List<Home> refused = List.of(
                Home.open(secure.where(name), login),
                Home.open(secure.where(name), login.withTls(trusting)),
                Home.open(secure.where(name), login.withTls(stranger)),
                Home.open(secure.where(name).replace("127.0.0.1", "localhost"), login.withTls(mutual)),
                Home.open(secure.where(name), PATIENT.withTls(mutual)),
                Home.open(secure.where(name), PATIENT.withTls(mutual).withLogin("root", "s3cret-guess")));
        refused.parallelStream().forEach(wrong -> {
            try (wrong) {
                assertThatThrownBy(wrong::read)
                        .as("way %d", refused.indexOf(wrong))
                        .isInstanceOf(HomeException.class)
                        .hasMessageNotContaining("s3cret");
            }
        });
        assertThat(login.toString()).doesNotContain("s3cret");
    }
}
