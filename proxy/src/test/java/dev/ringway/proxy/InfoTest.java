package dev.ringway.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Await;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What monitors and tools ask of the proxy about itself and its clients. */
class InfoTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final List<Server> servers = rig.servers(2, Server::redis);
    private final Rig.Running proxy = rig.proxy("redis: true\n" + Rig.list(servers));
    private final RespClient client = proxy.client();

    @Test
    void infoGivesTheSectionsThatAreNamedAndTrueFigures() {
        IntStream.range(0, 50).forEach(key -> client.call("set", key, 1));
        assertThat(client.text("readonly")).isEqualTo("OK");
        assertThat(client.text("info", "KeySpace")).startsWith("# Keyspace\r\ndb0:keys=50,");
        assertThat(client.text("info", "clients", "stats").lines().filter(line -> line.startsWith("#")))
                .containsExactly("# Clients", "# Stats");
        assertThat(client.text("info", "none")).isEmpty();
        assertThat(client.info("total_commands_processed")).isEqualTo(54);

        proxy.client().send("blpop", "list", 0);
        Await.until("it is blocked", () -> client.info("blocked_clients") == 1);
        client.call("rpush", "list", "item");
        Await.until("it has its item", () -> client.info("blocked_clients") == 0);

        servers.get(0).close();
        assertThat(client.text("info")).contains("loading:0").doesNotContain("Keyspace");
    }

    @Test
    void clientsAreListedAndKilledAndWhatIsMissingIsNamed() {
        RespClient other = proxy.client();
        other.call("client", "setname", "worker");
        Object id = other.call("client", "id");
        assertThat(client.text("client", "list").lines()).hasSize(2);
        assertThat(client.text("client", "list", "id", id)).matches("id=\\d+ addr=127.0.0.1:\\d+ name=worker .*\n");
        assertThat(client.text("client", "kill", "maxage", 1)).contains("only by ID");
        assertThat(client.text("client", "kill", "127.0.0.1:1")).isEqualTo("-ERR No such client");
        assertThat(client.call("client", "kill", "type", "pubsub")).isEqualTo(0L);
        assertThat(client.call("client", "kill", "type", "normal")).isEqualTo(1L);
        assertThat(other.readToEnd()).isEmpty();

        assertThat(client.text("client", "help")).contains("SETNAME");
        assertThat(client.text("command", "help")).contains("GETKEYS");
        assertThat(client.text("client", "reply", "off")).contains("does not support CLIENT REPLY");
        assertThat(client.text("client", "tracking", "on")).contains("does not support CLIENT TRACKING");
    }
}
