package dev.ringway.cli.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Await;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real process, paused, killed or short of memory. */
class ProxyUnderStressTest extends ClosingTest {
    private static final List<String> KEYS =
            IntStream.range(0, 60).mapToObj(i -> "key:" + i).toList();

    @TempDir
    Path folder;

    private final List<Server> servers =
            Stream.generate(() -> own(Server.redis())).limit(3).toList();

    private Path configure(int port, String settings, int count) throws IOException {
        String list = IntStream.range(0, count)
                .mapToObj(i -> "'" + servers.get(i).address() + ":1 s" + i + "'")
                .collect(Collectors.joining(", "));
        return Files.writeString(
                folder.resolve(port + ".yml"),
                "p: {listen: '127.0.0.1:%d', redis: true, hash: md5, %s, servers: [%s]}"
                        .formatted(port, settings, list));
    }

    private Program start(Path config, String javaFlags) {
        ProcessBuilder builder =
                new ProcessBuilder(Checkout.path("ringway").toString(), "proxy", "-s", "0", "-c", config.toString());
        builder.environment().put("RINGWAY_JAVA_OPTS", javaFlags);
        return own(Program.start(builder)).awaitOutput("listening on");
    }

    private RespClient client(int port) {
        return own(new RespClient(port));
    }

    @Test
    void repliesThatWaitForAHungServerDoNotFillTheHeap() throws IOException {
        int port = Ports.free();
        Program proxy = start(configure(port, "timeout: 600000", 2), "-Xmx128m");
        RespClient modest = client(port);
        KEYS.forEach(key -> modest.call("SET", key, "v".repeat(100_000)));
        RespClient healthy = client(servers.get(0).port());
        String counter = healthy.text("RANDOMKEY");
        modest.call("SET", counter, 0);

        servers.get(1).pause();
        Object[] request = Stream.concat(Stream.of("MGET"), KEYS.stream()).toArray();
        IntStream.range(0, 150).forEach(any -> client(port).send(request));
        Await.until("all have asked", () -> healthy.text("INFO", "commandstats").contains("mget:calls=150,"));

        assertThat(modest.call("INCR", counter)).isEqualTo(1L);
        assertThat(proxy.output()).contains("all clients together hold over").doesNotContain("heap space");
    }

    @Test
    void aProxyThatWasPausedThroughAChangeOfItsFileLetsNoOldValueBeRead() throws IOException {
        String settings = "cache: true, timeout: 60000, sweep_rate: 1";
        int awake = Ports.free();
        int paused = Ports.free();
        Program first = start(configure(awake, settings, 2), "");
        Program second = start(configure(paused, settings, 2), "");
        RespClient a = client(awake);
        RespClient writer = client(paused);
        RespClient reader = client(paused);
        KEYS.forEach(key -> writer.call("SET", key, "0"));
        reader.call("PING");

        second.signal("STOP");
        configure(awake, settings, 3);
        configure(paused, settings, 3);
        first.awaitOutput("p: now ");
        KEYS.forEach(key -> a.call("SET", key, "1"));
        List<String> written = KEYS.subList(0, 40);
        List<String> read = KEYS.subList(40, 60);
        written.forEach(key -> writer.send("SET", key, "2"));
        read.forEach(key -> reader.send("GET", key));
        second.signal("CONT");

        written.forEach(key -> assertThat(writer.readValue()).isEqualTo("OK"));
        written.forEach(key -> assertThat(a.call("GET", key)).isIn("2", null));
        read.forEach(key -> assertThat(reader.readValue()).isIn("1", null));
        KEYS.forEach(key -> a.call("SET", key, "3"));
        KEYS.forEach(key -> assertThat(reader.call("GET", key)).isIn("3", null));
    }

    @Test
    void theNextProxyHandsBackWhatOneThatWasKilledLeftOnAStandIn() throws IOException {
        int port = Ports.free();
        Path config = configure(port, "auto_eject_hosts: true, timeout: 2000", 2);
        Program killed = start(config, "");
        RespClient before = client(port);
        KEYS.forEach(key -> before.call("SET", key, "old"));
        servers.get(0).pause();
        killed.awaitOutput("is ejected");
        KEYS.forEach(key -> Await.until("it is taken", () -> "OK".equals(before.call("SET", key, "new"))));
        killed.kill();
        servers.get(0).resume();

        start(config, "");
        RespClient after = client(port);
        Await.until("all are served", () -> {
            List<String> values =
                    KEYS.stream().map(key -> after.text("GET", key)).toList();
            assertThat(values).doesNotContain("old");
            return values.stream().allMatch("new"::equals);
        });
        assertThat(after.call("DBSIZE")).isEqualTo((long) KEYS.size());
    }
}
