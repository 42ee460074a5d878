package dev.ringway.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Await;
import dev.ringway.testing.Ports;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A cache's server goes back to older data. */
class RollbackTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private Server server;
    private RespClient direct;
    private Rig.Running proxy;
    private RespClient client;

    private Server redis(String... flags) {
        Stream<String> files = Stream.of(
                "--dir",
                rig.folder().toString(),
                "--dbfilename",
                Ports.free() + ".rdb",
                "--repl-diskless-sync-delay",
                "0");
        return rig.own(Server.redis(Stream.concat(files, Stream.of(flags)).toArray(String[]::new)));
    }

    private void start(String... flags) {
        server = redis(flags);
        direct = rig.client(server);
        startProxy();
        client.call("SET", "k", "old");
        Await.until("it bears its run", () -> direct.text("DBSIZE").equals("2"));
    }

    private void startProxy() {
        proxy = rig.proxy(Protocol.REDIS.setting() + Rig.list(List.of(server)));
        client = proxy.client();
    }

    private void awaitCleaned() {
        Await.until("it takes writes again", () -> {
            assertThat(client.call("GET", "k")).isNotEqualTo("old");
            return Protocol.REDIS.set(client, "other", "v");
        });
        assertThat(client.call("GET", "k")).isNull();
    }

    @Test
    void withoutInfoALostConnectionCountsAsARestart() {
        start("--rename-command", "INFO", "");
        direct.call("SAVE");
        client.call("SET", "k", "new");
        server.restart();
        awaitCleaned();
    }

    @ParameterizedTest
    @ValueSource(strings = {"INFO", "LOLWUT"})
    void aRestartWhileNoProxyRunsIsSeen(String denied) {
        start("--rename-command", denied, "");
        direct.call("SAVE");
        client.call("SET", "k", "new");
        proxy.close();
        server.restart();
        startProxy();
        awaitCleaned();
    }

    @Test
    void aProxysRestartAndANewReplicaCostNothingAndItsKeyIsHidden() {
        start();
        proxy.close();
        Server replica = redis("--replicaof", "127.0.0.1", "" + server.port());
        Await.until("it has copied", () -> rig.client(replica).text("DBSIZE").equals("2"));
        startProxy();

        assertThat(client.call("GET", "k")).isEqualTo("old");
        assertThat(client.call("DBSIZE")).isEqualTo(1L);
        assertThat(client.call("KEYS", "*")).isEqualTo(List.of("k"));
        assertThat(Stream.generate(() -> client.call("RANDOMKEY")).limit(30)).containsOnly("k");
        client.call("DEL", "k");
        assertThat(client.call("RANDOMKEY")).isNull();
    }

    @Test
    void aPrimaryThatIsDemotedServesNothingUntilItIsPromotedAndCleaned() {
        start();
        Server lagging = redis("--replicaof", "127.0.0.1", "" + server.port());
        RespClient copy = rig.client(lagging);
        Await.until("it has copied", () -> "old".equals(copy.call("GET", "k")));
        copy.call("REPLICAOF", "NO", "ONE");
        client.call("SET", "k", "new");

        direct.call("REPLICAOF", "127.0.0.1", lagging.port());
        proxy.awaitUp(server, false);
        Await.until("it has gone back", () -> "old".equals(direct.call("GET", "k")));
        assertThat(client.call("GET", "k")).isNull();
        proxy.close();
        startProxy();
        assertThat(client.text("SET", "other", "v")).contains("made a replica");

        direct.call("REPLICAOF", "NO", "ONE");
        awaitCleaned();
    }
}
