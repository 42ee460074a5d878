package dev.ringway.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cli.Cli;
import dev.ringway.cluster.Registration;
import dev.ringway.membership.Follower;
import dev.ringway.membership.home.Access;
import dev.ringway.membership.home.Home;
import dev.ringway.membership.home.Tls;
import dev.ringway.testing.Await;
import dev.ringway.testing.Certificate;
import dev.ringway.testing.HomeServer;
import dev.ringway.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who may use a map in a real ZooKeeper, which speaks TLS and takes clients with or without a certificate. */
class AccessCommandTest {
    @TempDir
    static Path folder;

    private static Certificate server;
    private static Certificate alice;
    private static Certificate bob;
    private static HomeServer zooKeeper;

    @BeforeAll
    static void start() throws IOException {
        server = Certificate.create(folder, "server");
        alice = Certificate.create(folder, "alice");
        bob = Certificate.create(folder, "bob");
        Program.run(folder, "sh", "-c", "cat server.key server.crt >own.pem; cat alice.crt bob.crt >clients.pem");
        Files.writeString(folder.resolve("servers"), "a\nb\n");
        zooKeeper = zooKeeper("want");
    }

    private static HomeServer zooKeeper(String clientAuth) {
        HomeServer started = HomeServer.zooKeeper(
                folder,
                "serverCnxnFactory=org.apache.zookeeper.server.NettyServerCnxnFactory",
                "ssl.keyStore.location=" + folder.resolve("own.pem"),
                "ssl.trustStore.location=" + folder.resolve("clients.pem"),
                "ssl.clientAuth=" + clientAuth);
        try (Home home = Home.open(started.where("none"), tls())) {
            Await.until("it answers", () -> home.read().isEmpty());
        }
        return started;
    }

    @AfterAll
    static void stop() {
        zooKeeper.close();
    }

    private static Access tls() {
        return Access.DEFAULT.withTimeout(Duration.ofSeconds(60)).withTls(Tls.trusting(server.file()));
    }

    private static List<Object> showing(Certificate certificate) {
        return List.of("--map-cert", certificate.file(), "--map-key", certificate.key());
    }

    private static List<Object> login(String password) throws IOException {
        return List.of(
                "--map-user",
                "ringway",
                "--map-password-file",
                Files.writeString(folder.resolve(password), password + "\n"));
    }

    private static Cli cluster(String map, List<Object> identity, Object... command) {
        return Cli.run(Stream.of(
                        List.of("cluster"),
                        List.of(command),
                        List.of("--map", map, "--map-ca", server.file()),
                        identity)
                .flatMap(List::stream)
                .toArray());
    }

    private static Cli init(String map, List<Object> identity) {
        Cli init = cluster(map, identity, "init", "--servers", folder.resolve("servers"));
        assertThat(init.status()).as(init.err()).isZero();
        return init;
    }

    private static void assertShutOut(String map, List<Object> identity) {
        Cli change = cluster(map, identity, "add", "c");
        assertThat(change.err()).contains("permission denied");
        assertThat(change.status()).isOne();
    }

    private static Follower follow(Home home, String name) {
        return Follower.start(home, Registration.participant(name), (map, held) -> held.run());
    }

    @Test
    void aMapMadeWithACertificateIsForThatSubjectAndThoseWhomItAllows() {
        String map = zooKeeper.where("certified");
        assertThat(init(map, showing(alice)).err()).isEmpty();
        assertShutOut(map, List.of());
        assertShutOut(map, showing(bob));

        assertThat(cluster(map, showing(alice), "access", "--allow-cert", bob.file())
                        .prose())
                .contains("Only these", "certificate CN=alice", "certificate CN=bob");
        Tls ofBob = Tls.trusting(server.file()).withIdentity(bob.file(), bob.key());
        try (Home home = Home.open(map, tls().withTls(ofBob));
                Follower follower = follow(home, "of-bob")) {
            assertThat(cluster(map, showing(alice), "status").text()).contains("of-bob");
        }
    }

    @Test
    void aPasswordIsChangedWhileProcessesRun() throws IOException {
        String map = zooKeeper.where("rotated");
        List<Object> old = login("old-secret");
        List<Object> fresh = login("new-secret");
        assertThat(init(map, old).err()).isEmpty();
        assertShutOut(map, fresh);

        try (Home before = Home.open(map, tls().withLogin("ringway", "old-secret"));
                Home after = Home.open(map, tls().withLogin("ringway", "new-secret"))) {
            try (Follower earlier = follow(before, "earlier")) {
                Cli allowed = cluster(
                        map,
                        old,
                        "access",
                        "--allow-user",
                        "ringway",
                        "--allow-password-file",
                        folder.resolve("new-secret"),
                        "--json");
                assertThat(allowed.json().get("allowed")).hasToString("[\"login ringway\",\"login ringway\"]");
                try (Follower later = follow(after, "later")) {
                    assertThat(cluster(map, old, "status").text()).contains("earlier", "later");
                    assertThat(cluster(map, fresh, "add", "d").text()).contains("now at epoch");
                }
            }
            try (Follower later = follow(after, "later")) {
                assertThat(cluster(map, fresh, "access", "--revoke-others", "--json")
                                .json()
                                .get("allowed"))
                        .hasSize(1);
                assertShutOut(map, old);
                assertThat(cluster(map, fresh, "add", "e").text()).contains("now at epoch");
            }
        }
    }

    @Test
    void anOpenMapIsWarnedOfAndCanBeClosed() {
        String map = zooKeeper.where("open");
        assertThat(init(map, List.of()).err()).contains("anyone who reaches", "--revoke-others");
        assertThat(cluster(map, List.of(), "access", "--revoke-others").err()).contains("would lock you out");
        cluster(map, List.of(), "access", "--allow-user", "ringway").assertRefused("--allow-password-file");
        assertThat(cluster(map, List.of(), "access").prose()).contains("Anyone who reaches");

        assertThat(cluster(map, showing(alice), "access", "--revoke-others").prose())
                .contains("Only these", "CN=alice");
        assertShutOut(map, List.of());
    }

    @Test
    void aCertificateThatTheServerDoesNotAskForLocksNobodyOut() {
        try (HomeServer incurious = zooKeeper("none")) {
            String map = incurious.where("open");
            assertThat(init(map, showing(alice)).err()).contains("anyone who reaches");
            assertThat(cluster(map, showing(alice), "access", "--revoke-others").err())
                    .contains("does not take that login or certificate");
            assertThat(cluster(map, showing(alice), "add", "c").text()).contains("now at epoch");
        }
    }
}
