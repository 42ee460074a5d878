package dev.ringway.cli.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cli.Cli;
import dev.ringway.testing.Await;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.HomeServer;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import dev.ringway.testing.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real process, through the launcher. */
class ProxyCommandTest extends ClosingTest {
    private static final String LAUNCHER = Checkout.path("ringway").toString();

    @TempDir
    Path folder;

    @BeforeAll
    static void build() {
        Program.run(new ProcessBuilder(LAUNCHER, "--version"));
    }

    private Path config(int port, String more) throws IOException {
        return Files.writeString(
                folder.resolve(port + ".yml"),
                "p:\n  listen: 127.0.0.1:" + port + "\n  redis: true\n  cache: true\n  timeout: 60000\n" + more);
    }

    private static String[] command(Object... arguments) {
        return Stream.concat(Stream.of(LAUNCHER, "proxy"), Stream.of(arguments).map(String::valueOf))
                .toArray(String[]::new);
    }

    @Test
    void aConfigIsTestedWithoutStartingAnything() throws IOException {
        assertThat(Cli.run("proxy", "-V").text()).startsWith("ringway ");
        Cli good = Cli.run("proxy", "-t", "-c", config(1, "  server_connections: 2\n  servers: [h:1:1]\n"));
        assertThat(good.status()).isZero();
        assertThat(good.err()).contains("server_connections is not used", "syntax is ok");
        Cli.run("proxy", "-t", "-c", config(1, "  timeot: 2\n")).assertRefused("1.yml:6: unknown setting 'timeot'");
        Cli.run("proxy", "-t", "-c", folder.resolve("none.yml")).assertRefused("no such file");
        Cli.run("proxy", "-t", "-c", config(1, ""), "-s", 70_000).assertRefused("--stats-port");
    }

    @Test
    void itDescribesTheStatisticsThatTwemproxyDoes() {
        String theirs = Program.run(folder, "sh", "-c", "nutcracker -D 2>&1").replaceFirst("(?s).*?(?=pool stats)", "");
        assertThat(Cli.run("proxy", "-D").text().replaceAll("\".*", ""))
                .isEqualToIgnoringWhitespace(theirs.replaceAll("\".*", ""));
    }

    @Test
    void withoutNativeCodeItServesOnEveryKindOfSocket() throws IOException {
        Server server =
                own(Server.redis("--unixsocket", folder.resolve("server.sock").toString()));
        int port = Ports.free();
        Path config = config(port, "  reuseport: true\n  servers: ['" + folder.resolve("server.sock") + ":1']\n");
        Path socket = folder.resolve("proxy.sock");
        Path both = Files.writeString(
                folder.resolve("both.yml"),
                Files.readString(config) + "q:\n  listen: " + socket + "\n  redis: true\n  cache: true\n  servers: ['"
                        + server.address() + ":1']\n");
        for (Path file : List.of(config, both)) {
            ProcessBuilder builder = new ProcessBuilder(command("-s", 0, "-c", file));
            // As on a machine that none of Netty's libraries was built for.
            builder.environment().put("RINGWAY_JAVA_OPTS", "-Dos.arch=sparc64");
            Program proxy = own(Program.start(builder))
                    .awaitOutput("listening on " + (file.equals(both) ? socket : "127.0.0.1"));
            assertThat(proxy.output()).doesNotContain("WARN", "Exception");
            assertThat(Files.readString(Path.of("/proc/" + proxy.process().pid() + "/maps"), ISO_8859_1))
                    .doesNotContain("libnetty");
        }
        RespClient client = own(new RespClient(port));
        String large = "v".repeat(3 << 20);
        assertThat(client.call("SET", "large", large)).isEqualTo("OK");
        assertThat(client.call("GET", "large")).isEqualTo(large);
        assertThat(Program.run(folder, "redis-cli", "-s", socket.toString(), "STRLEN", "large"))
                .contains("" + large.length());
    }

    @Test
    void theBuildCarriesNativeCodeForArmAndMacos() throws IOException {
        assertThat(Files.readString(Checkout.path(".build/current/lib/classpath")))
                .contains("linux-x86_64.jar", "linux-aarch_64.jar", "osx-x86_64.jar", "osx-aarch_64.jar");
    }

    @Test
    void itRunsUnderTwemproxysInitScript() throws IOException {
        int port = Ports.free();
        int statistics = Ports.free();
        Path config = config(port, "  servers: ['" + own(Server.redis()).address() + ":1']\n");
        String[] command = command(
                "-d", "-c", config, "-o", "log", "-p", "pid", "-s", statistics, "-a", "127.0.0.1", "-m", 512, "-v", 5);
        assertThat(Program.run(folder, command)).isEmpty();
        ProcessHandle proxy = ProcessHandle.of(Long.parseLong(Files.readString(folder.resolve("pid"))))
                .orElseThrow();
        own(proxy::destroyForcibly);
        RespClient client = own(new RespClient(port));
        assertThat(client.call("INCR", "a")).isEqualTo(1L);
        assertThat(own(new Wire(statistics)).readToEnd()).contains("\"requests\":1,");

        Program second = own(Program.start(folder, command));
        assertThat(second.awaitExit()).isOne();
        assertThat(second.output())
                .startsWith("ringway: cannot listen on 127.0.0.1:" + statistics + ": Address already in use")
                .hasLineCount(1);

        assertThat(Files.move(folder.resolve("log"), folder.resolve("log.1")))
                .content()
                .contains("listening on", "--mbuf-size is not used");
        Program.run(folder, "sh", "-c", "kill -HUP " + proxy.pid());
        Await.until(
                "it logs to a new file",
                () -> Files.readString(folder.resolve("log")).contains("read again"));
        assertThat(client.call("INCR", "a")).isEqualTo(2L);
        proxy.destroy();
        Await.until("it has stopped", () -> !Files.exists(folder.resolve("pid")));
    }

    @Test
    void aHostNameIsFollowedToItsNewAddress() throws IOException {
        Server first = own(Server.redis());
        own(Program.start(folder, "redis-server", "--bind", "127.0.0.2", "--port", "" + first.port(), "--save", ""))
                .awaitOutput("Ready to accept");
        Path hosts = Files.writeString(folder.resolve("hosts"), "127.0.0.1 cache\n");
        int port = Ports.free();
        ProcessBuilder builder = new ProcessBuilder(
                command("-s", 0, "-c", config(port, "  servers: ['cache:" + first.port() + ":1']\n")));
        builder.environment().put("RINGWAY_JAVA_OPTS", "-Dsun.net.inetaddr.ttl=0 -Djdk.net.hosts.file=" + hosts);
        own(Program.start(builder)).awaitPort(port);
        RespClient client = own(new RespClient(port));
        assertThat(client.call("SET", "a", "here")).isEqualTo("OK");
        Files.writeString(hosts, "127.0.0.2 cache\n");
        Await.until("writes go to the other server", () -> Objects.equals(client.call("SETNX", "a", "there"), 1L));
        assertThat(own(new RespClient(first.port())).call("GET", "a")).isEqualTo("here");
    }

    @ParameterizedTest
    @ValueSource(strings = {"etcd", "zk"})
    void twoProxiesFollowRingwayClusterAndOutliveItsHome(String kind) throws IOException {
        HomeServer home = own(kind.equals("zk") ? HomeServer.zooKeeper(folder) : HomeServer.etcd(folder));
        String map = home.awaitPort().where("cache");
        List<Server> servers =
                Stream.generate(() -> own(Server.redis())).limit(2).toList();
        Path list = Files.writeString(folder.resolve("servers"), servers.get(0).address());
        Await.until(
                "the home takes the map",
                () -> Cli.run("cluster", "init", "--servers", list, "--map", map)
                                .status()
                        == 0);
        int port = Ports.freeRun(2);
        List<Program> proxies = List.of(
                own(Program.start(folder, command("-c", config(port, ""), "-s", 0, "--map", map))),
                own(Program.start(folder, command("-c", config(port + 1, ""), "-s", 0, "--map", map))));
        proxies.forEach(proxy -> proxy.awaitOutput("listening on"));
        RespClient first = own(new RespClient(port));
        RespClient second = own(new RespClient(port + 1));
        RespClient added = own(new RespClient(servers.get(1).port()));
        assertThat(Cli.run("cluster", "status", "--map", map).text()).contains("p on 127.0.0.1:" + port);

        write(first, "before");
        Cli.run("cluster", "add", servers.get(1).address(), "--map", map).text();
        assertThat(read(second)).containsOnly("before", null);
        write(second, "between");
        assertThat((Long) added.call("DBSIZE")).isGreaterThan(1);
        Cli.run("cluster", "remove", servers.get(1).address(), "--map", map).text();
        assertThat(read(first)).containsOnly("between", null);
        Await.until("the source is clean", () -> Objects.equals(added.call("DBSIZE"), 0L));

        if (kind.equals("etcd")) {
            // The change goes on without it once its lease has ended, and it must not answer from the old map.
            proxies.get(1).signal("STOP");
            Cli.run("cluster", "add", servers.get(1).address(), "--map", map).text();
            write(first, "meanwhile");

            IntStream.range(0, 100).forEach(key -> second.send("SET", key, "last"));
            proxies.get(1).signal("CONT");
            List<Object> replies =
                    IntStream.range(0, 100).mapToObj(key -> second.readValue()).toList();

            List<Object> values = read(first);
            IntStream.range(0, 100)
                    .filter(key -> "OK".equals(replies.get(key)))
                    .forEach(key -> assertThat(values.get(key)).isIn("last", null));
            Await.until("it serves again", () -> !second.text("DBSIZE").startsWith("-"));
        }

        disown(home);
        home.close();
        write(first, "after");
        assertThat(read(second)).containsOnly("after");
        proxies.get(0).signal("TERM");
        assertThat(proxies.get(0).awaitExit()).isZero();
    }

    private static void write(RespClient client, String value) {
        assertThat(client.pipeline(IntStream.range(0, 100)
                        .mapToObj(key -> List.of("SET", key, value))
                        .toList()))
                .containsOnly("OK");
    }

    private static List<Object> read(RespClient client) {
        return client.pipeline(
                IntStream.range(0, 100).mapToObj(key -> List.of("GET", key)).toList());
    }
}
