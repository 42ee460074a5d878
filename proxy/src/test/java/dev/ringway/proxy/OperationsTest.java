package dev.ringway.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.testing.Await;
import dev.ringway.testing.Certificate;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import dev.ringway.testing.Wire;
import io.netty.buffer.ByteBufAllocator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperationsTest {
    private static final List<String> KEYS = Rig.keys(500);

    @RegisterExtension
    final Rig rig = new Rig();

    @ParameterizedTest
    @CsvSource({"REDIS, fnv1a_64, ketama", "REDIS, murmur, modula", "MEMCACHED, md5, ketama"})
    void itTakesOverFromTwemproxyWithAWarmCacheAndTheSameStatistics(Protocol protocol, String hash, String distribution)
            throws IOException {
        List<Server> servers = rig.servers(3, protocol::server);
        String settings = "redis: " + (protocol == Protocol.REDIS) + "\nauto_eject_hosts: true\nhash: " + hash
                + "\ndistribution: " + distribution + "\n" + Rig.list(servers.subList(0, 2)) + " - "
                + servers.get(2).address() + ":3\n";
        int port = Ports.free();
        int statistics = Ports.free();
        Files.writeString(
                rig.folder().resolve("old.yml"), "p:\n" + ("listen: 127.0.0.1:" + port + "\n" + settings).indent(2));
        rig.own(Program.start(
                        rig.folder(),
                        "nutcracker",
                        "-c",
                        "old.yml",
                        "-o",
                        "log",
                        "-p",
                        "pid",
                        "-a",
                        "127.0.0.1",
                        "-s",
                        "" + statistics))
                .awaitPort(port)
                .awaitPort(statistics);
        assertThat(protocol.setAll(rig.own(new RespClient(port)), KEYS, "warm")).isEqualTo(KEYS.size());

        Rig.Running proxy = rig.proxy(settings);
        assertThat(protocol.getAll(proxy.client(), KEYS)).containsOnly("warm");
        assertThat(fields(proxy.statistics)).containsExactlyInAnyOrderElementsOf(fields(statistics));
        assertThat(proxy.metric("server_requests_total", "")).isEqualTo(KEYS.size());
    }

    private List<String> fields(int port) {
        return Pattern.compile("\"([^\"]+)\":")
                .matcher(rig.own(new Wire(port)).readToEnd())
                .results()
                .map(field -> field.group(1))
                .toList();
    }

    @Test
    void clientsNeedTheServersPasswordUnlessTheyAreGivenTheirOwn() {
        String settings =
                "redis: true\nredis_auth: 007\n" + Rig.list(rig.servers(2, () -> Server.redis("--requirepass", "007")));
        Rig.Running proxy = rig.proxy(settings);
        RespClient client = proxy.client();
        assertThat(client.text("GET", "a")).startsWith("-NOAUTH");
        assertThat(client.pipeline(List.of(List.of("AUTH", "007"), List.of("SET", "a", 1))))
                .containsExactly("OK", "OK");
        proxy.write("client_auth: [first, second]\n" + settings);
        assertThat(proxy.proxy.reload()).isEmpty();
        RespClient next = proxy.client();
        assertThat(next.text("AUTH", "007")).startsWith("-WRONGPASS");
        next.call("HELLO", 3, "AUTH", "default", "second");
        assertThat(List.of(next.text("GET", "a"), client.text("GET", "a"))).containsOnly("1");
    }

    @Test
    void aServerThatRefusesTheGreetingGetsNoRequest() {
        Server server = rig.own(Server.redis());
        Rig.Running proxy = rig.proxy("redis: true\nredis_db: 99\n" + Rig.list(List.of(server)));
        assertThat(proxy.client().text("SET", "a", 1)).contains("DB index is out of range");
        assertThat(rig.client(server).call("DBSIZE")).isEqualTo(0L);
        assertThat(proxy.page("/ready")).contains("503", "p has no server that is up");
        assertThat(proxy.page("/health")).contains("200");
    }

    @Test
    void bothSidesSpeakTlsAndAStrangerIsNotTrusted() throws Exception {
        Certificate ours = Certificate.create(rig.folder(), "ours");
        Certificate.create(rig.folder(), "stranger");
        int port = Ports.free();
        rig.own(Server.redis(
                "--tls-port",
                "" + port,
                "--tls-cert-file",
                ours.file().toString(),
                "--tls-key-file",
                ours.key().toString(),
                "--tls-ca-cert-file",
                ours.file().toString()));
        String settings = """
                redis: true
                listen_tls: {certificate: ours.crt, key: ours.key}
                server_tls: {ca: ours.crt, certificate: ours.crt, key: ours.key}
                servers: ['127.0.0.1:PORT:1']
                """.replace("PORT", "" + port);
        RespClient client = rig.own(new RespClient(ours.connect(rig.proxy(settings).port)));
        client.call("SET", "a", "x".repeat(500_000));
        assertThat(client.call("GET", "a")).isEqualTo("x".repeat(500_000));
        for (String wrong :
                List.of(settings.replace("ca: ours", "ca: stranger"), settings.replace("127.0.0.1", "localhost"))) {
            assertThat(rig.own(new RespClient(ours.connect(rig.proxy(wrong).port)))
                            .text("GET", "a"))
                    .contains("is down");
        }
    }

    @Test
    void poolsComeAndGoAndUseUnixSockets(@TempDir Path folder) throws IOException {
        Path front = folder.resolve("front");
        Server server = rig.own(Server.redis("--unixsocket", folder + "/back"));
        String settings = "redis: true\n" + Rig.list(List.of(server));
        Rig.Running proxy = rig.proxy(settings);
        proxy.client().call("SET", "a", "shared");
        proxy.write(settings + "---\nq:\n  listen: " + front + " 0640\n  redis: true\n  servers: ['" + folder
                + "/back:1']\n");
        assertThat(proxy.proxy.reload()).isEmpty();
        assertThat(Program.run(folder, "redis-cli", "-s", "front", "get", "a")).isEqualTo("shared\n");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(front)))
                .isEqualTo("rw-r-----");
        proxy.write(settings + "timeot: 1\n");
        assertThat(proxy.proxy.reload().orElseThrow()).contains("timeot");
        assertThat(front).exists();
        proxy.write(settings);
        Await.until("the pool has gone", () -> !Files.exists(front));
    }

    @Test
    void theHottestKeysAreCountedOnRequest() {
        Rig.Running proxy = rig.proxy("redis: true\n" + Rig.list(rig.servers(2, Server::redis)));
        RespClient client = proxy.client();
        Await.until("requests fall into the count", () -> {
            CompletableFuture<String> page =
                    CompletableFuture.supplyAsync(() -> proxy.page("/hot-keys?seconds=1&top=1"));
            for (int i = 0; !page.isDone(); i++) {
                client.call("MGET", "\"hot\"", "cold" + i, "\"hot\"");
            }
            return page.join()
                    .matches(
                            "(?s).*\"keys\":\\[\\{\"key\":\"\\\\\"hot\\\\\"\",\"requests\":\\d+,\"server\":\"s\\d+\"}]}}\n");
        });
        assertThat(proxy.page("/hot-keys?seconds=1000")).contains("400");
    }

    @Test
    void aStopAnswersWhatHasBegun() {
        Server server = rig.own(Server.redis());
        Rig.Running proxy = rig.proxy("redis: true\n" + Rig.list(List.of(server)));
        RespClient client = proxy.client();
        server.pause();
        client.send("INCR", "a");
        proxy.awaitMetric("server_requests_total", "", 1);
        CompletableFuture<Void> stopped = CompletableFuture.runAsync(proxy::close, task -> new Thread(task).start());
        Await.until("it is stopping", () -> proxy.page("/ready").contains("stopping"));
        server.resume();
        assertThat(client.readToEnd()).isEqualTo(":1\r\n");
        stopped.join();
        assertThatThrownBy(proxy::client).hasMessageContaining("refused");
    }

    @Test
    void badClientsHarmNoOther() {
        Rig.Running proxy = rig.proxy(
                "redis: true\nmax_request_mb: 1\nmax_unread_mb: 4\n" + Rig.list(rig.servers(1, Server::redis)));
        RespClient good = proxy.client();
        good.call("SET", "big", "x".repeat(100_000));
        for (String bad : List.of(
                "*2\r\n$3\r\nGET\r\n$03\r\nbig\r\n", "*2\r\n$3\r\nGET\r\n$2000000\r\n", "POST / HTTP/1.1\r\n")) {
            RespClient client = proxy.client();
            client.write(bad);
            assertThat(client.readToEnd()).startsWith("-ERR Protocol error");
        }
        proxy.client().write("get big\r\n".repeat(5000));
        Await.until("the one that never reads is cut off", () -> {
            assertThat(good.call("STRLEN", "big")).isEqualTo(100_000L);
            return proxy.metric("clients", "") == 1;
        });
        assertThat(proxy.metric("server_errors_total", "")).isZero();
    }

    @Test
    void theLeakDetectorIsOn() {
        assertThat(ByteBufAllocator.DEFAULT.directBuffer().refCnt()).isOne();
        Await.until("it finds the leak", () -> !Leaks.take().isEmpty());
    }
}
