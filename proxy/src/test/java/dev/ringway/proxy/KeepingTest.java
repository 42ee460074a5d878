package dev.ringway.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Await;
import dev.ringway.testing.Ports;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import dev.ringway.testing.Wire;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** At its defaults, a pool keeps its keys and its clients through what does not concern them. */
class KeepingTest {
    private static final List<String> KEYS = Rig.keys(300);

    @RegisterExtension
    final Rig rig = new Rig();

    private static void change(Rig.Running proxy, List<Server> servers) {
        long epoch = proxy.metric("epoch", "");
        proxy.write("change_step: 0\n" + Rig.list(servers));
        assertThat(proxy.proxy.reload()).isEmpty();
        proxy.awaitMetric("epoch", "", epoch + 3);
    }

    @Test
    void memcachedsServersChangeWithNoSweepAndNoOldValue() {
        Protocol memcached = Protocol.MEMCACHED;
        List<Server> servers = List.of(rig.own(Server.memcached()), rig.own(Server.memcached("-X")));
        List<String> foreign = KEYS.stream().map(key -> "other:" + key).toList();
        servers.forEach(server -> memcached.setAll(rig.client(server), foreign, "theirs"));
        Rig.Running proxy = rig.proxy(Rig.list(servers.subList(0, 1)));
        RespClient client = proxy.client();
        memcached.setAll(client, KEYS, "first");

        change(proxy, servers);
        List<String> moved = proxy.keysOf(servers.get(1), KEYS);
        List<String> written = moved.subList(1, moved.size());
        assertThat(memcached.getAll(client, moved)).containsOnlyNulls();
        memcached.setAll(client, written, "second");

        change(proxy, servers.subList(0, 1));
        assertThat(memcached.getAll(client, written)).containsOnlyNulls();
        Await.until("an unwritten key is served again", () -> "first".equals(memcached.get(client, moved.get(0))));
        memcached.setAll(client, written, "third");

        change(proxy, servers);
        assertThat(memcached.getAll(client, written)).containsOnlyNulls();
        servers.forEach(server ->
                assertThat(memcached.getAll(rig.client(server), foreign)).containsOnly("theirs"));
    }

    @Test
    void aMemcachedThatHasMissedTooManyWritesIsNotGivenItsKeysBack() {
        List<Server> servers = rig.servers(3, Server::memcached);
        Rig.Running proxy = rig.proxy(Rig.list(servers.subList(0, 1)));
        change(proxy, servers.subList(1, 2));
        RespClient client = proxy.client();
        List<String> many =
                Rig.keys(110_000).stream().map(key -> key + "x".repeat(230)).toList();
        for (int from = 0; from < many.size(); from += 5000) {
            Protocol.MEMCACHED.setAll(client, many.subList(from, from + 5000), "v");
        }

        proxy.write(Rig.list(servers));
        assertThat(proxy.proxy.reload().orElseThrow()).contains(Rig.name(servers.get(0)), "old values");
        change(proxy, servers.subList(1, 3));
    }

    @Test
    void aServerThatCannotSaveStillServesReads() throws IOException {
        Path folder = Files.createDirectory(rig.folder().resolve("gone"));
        Server server = rig.own(Server.redis("--dir", folder.toString(), "--save", "9999 1"));
        RespClient direct = rig.client(server);
        direct.call("SET", "k", "v");
        Files.delete(folder);
        direct.call("BGSAVE");
        Await.until("it has failed to save", () -> direct.text("PING").startsWith("-MISCONF"));

        RespClient client =
                rig.proxy("redis: true\n" + Rig.list(List.of(server))).client();
        assertThat(client.call("WATCH", "k")).isEqualTo("OK");
        assertThat(client.call("GET", "k")).isEqualTo("v");
        assertThat(client.text("SET", "k", "w")).startsWith("-MISCONF");
    }

    @Test
    void aPrivateConnectionThatIsKilledOrRefusedFailsItsClientAlone() {
        Server server = rig.own(Server.redis());
        RespClient direct = rig.client(server);
        Rig.Running proxy = rig.proxy("redis: true\n" + Rig.list(List.of(server)));
        List<RespClient> waiters =
                IntStream.range(0, 5).mapToObj(i -> proxy.client()).toList();
        waiters.get(0).send("BLPOP", "killed", 0);
        Await.until("it waits", () -> direct.info("blocked_clients") == 1);
        String first = direct.text("CLIENT", "LIST").replaceFirst("(?s).*\\bid=(\\d+)[^\n]*cmd=blpop.*", "$1");
        waiters.subList(1, 5).forEach(waiter -> waiter.send("BLPOP", "list", 0));
        Await.until("all wait", () -> direct.info("blocked_clients") == 5);

        direct.call("CLIENT", "KILL", "ID", first);
        assertThat(waiters.get(0).readLine()).startsWith("-ERR").contains("closed the connection");
        direct.call("CONFIG", "SET", "maxclients", direct.info("connected_clients"));
        assertThat(proxy.client().text("BLPOP", "list", 0)).startsWith("-ERR");
        RespClient modern = proxy.client();
        modern.call("HELLO", 3);
        assertThat(modern.text("GET", "k")).startsWith("-ERR");

        assertThat(waiters.get(0).call("RPUSH", "list", "a", "a", "a", "a")).isEqualTo(4L);
        waiters.subList(1, 5).forEach(waiter -> assertThat(waiter.readValue()).isEqualTo(List.of("list", "a")));
    }

    @Test
    void aBlockedClientThatStopsSendingGetsWhatRedisWouldGiveIt() {
        Server server = rig.own(Server.redis());
        RespClient direct = rig.client(server);
        Rig.Running proxy = rig.proxy("redis: true\n" + Rig.list(List.of(server)));
        RespClient waiter = proxy.client();
        waiter.send("BLPOP", "list", 0);
        Await.until("it waits", () -> direct.info("blocked_clients") == 1);
        waiter.endOutput();
        assertThat(waiter.readToEnd()).isEmpty();

        direct.call("RPUSH", "list", "a");
        RespClient hasty = proxy.client();
        hasty.send("BLPOP", "list", 0);
        hasty.endOutput();
        assertThat(hasty.readToEnd()).isEqualTo(RespClient.frame("list", "a"));
    }

    @Test
    void aHungServerDoesNotHoldUpTheInfoThatClientsSendAsTheyConnect() {
        List<Server> servers = rig.servers(2, Server::redis);
        Rig.Running proxy = rig.proxy("redis: true\ntimeout: 600000\n" + Rig.list(servers));
        servers.get(0).pause();
        assertThat(proxy.client().text("INFO")).contains("loading:0").doesNotContain("db0");
        servers.get(0).resume();
    }

    @Test
    void anHttpRequestRunsNoMemcachedCommand() {
        Rig.Running proxy = rig.proxy(Rig.list(rig.servers(1, Server::memcached)));
        for (String head : List.of("POST / HTTP/1.1", "get / HTTP/1.1\r\nHost: localhost")) {
            try (Wire wire = new Wire(proxy.port)) {
                wire.write(head + "\r\nContent-Length: 16\r\n\r\nset k 0 0 1\r\nv\r\n");
                assertThat(wire.readToEnd()).endsWith("not HTTP\r\n");
            }
        }
        assertThat(Protocol.MEMCACHED.get(proxy.client(), "k")).isNull();
    }

    @Test
    void aPoolIsRenamedWithItsClients() throws IOException {
        Rig.Running proxy = rig.proxy("redis: true\n" + Rig.list(rig.servers(1, Server::redis)));
        RespClient client = proxy.client();
        client.call("SET", "k", "v");
        Files.writeString(proxy.file, Files.readString(proxy.file).replaceFirst("p:", "renamed:"));

        assertThat(proxy.proxy.reload()).isEmpty();
        assertThat(client.call("GET", "k")).isEqualTo("v");
        assertThat(proxy.metric("server_up", "renamed")).isOne();
    }

    @Test
    void resp3IsOfferedAgainOnceTheOldServerHasGone() throws IOException {
        Server server = rig.own(Server.redis());
        int port = Ports.free();
        var old = rig.own(new OldRedis(port));
        Rig.Running proxy = rig.proxy("redis: true\nservers: ['127.0.0.1:" + port + ":1 a']\n");
        assertThat(proxy.client().text("HELLO", 3)).startsWith("-NOPROTO");

        old.close();
        proxy.write("redis: true\nservers: ['" + server.address() + ":1 a']\n");
        assertThat(proxy.proxy.reload()).isEmpty();
        assertThat(proxy.client().text("HELLO", 3)).contains("proto, 3");
    }

    /** Answers every request as Redis 5 answers {@code INFO}. */
    private static final class OldRedis implements AutoCloseable {
        private final ServerSocket listener;

        OldRedis(int port) throws IOException {
            listener = new ServerSocket(port, 9, InetAddress.getLoopbackAddress());
            new Thread(this::serve).start();
        }

        private void serve() {
            try (RespClient proxy = new RespClient(listener.accept())) {
                new Thread(this::serve).start();
                while (proxy.readValue() != null) {
                    proxy.write("$19\r\nredis_version:5.0.9\r\n");
                }
            } catch (IOException | RuntimeException | AssertionError closed) {
                // The test is done with it.
            }
        }

        @Override
        public void close() throws IOException {
            listener.close();
        }
    }
}
