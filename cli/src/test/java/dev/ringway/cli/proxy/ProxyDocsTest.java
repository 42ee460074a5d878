package dev.ringway.cli.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cli.Cli;
import dev.ringway.formats.configs.NutcrackerPool;
import dev.ringway.testing.Await;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.Manual;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The proxy's pages, followed with real servers. */
class ProxyDocsTest extends ClosingTest {
    // Counts up under each key, and starts again after a dropped connection, as an application's client does.
    private static final String APPLICATION = """
            import os, redis, sys
            client = redis.Redis(host='127.0.0.1', port=int(sys.argv[1]))
            for key in range(200):
                client.set(key, 'warm')
            print('running', flush=True)
            while not os.path.exists('enough'):
                try:
                    assert client.mget(range(200)) == [b'warm'] * 200
                except redis.ConnectionError:
                    pass
            assert client.info()['server_name'] == 'ringway'
            assert client.mget(range(200)) == [b'warm'] * 200
            """;

    @TempDir
    Path folder;

    private final int port = Ports.free();
    private final List<Server> servers =
            Stream.generate(() -> own(Server.redis())).limit(4).toList();

    /** Copies the example configs, with this test's ports. */
    @BeforeEach
    void copyExamples() throws IOException {
        Path examples = Files.createDirectory(folder.resolve("examples"));
        for (String name : List.of("nutcracker.yml", "proxy-redis.yml", "proxy-map.yml")) {
            String config = Files.readString(Checkout.path("examples/" + name)).replace(":22121", ":" + port);
            for (int i = 0; i < servers.size(); i++) {
                config =
                        config.replace("127.0.0.1:638" + i + ":", servers.get(i).address() + ":");
            }
            Files.writeString(examples.resolve(name), config.replace("timeout: 400", "timeout: 60000"));
        }
        Files.copy(examples.resolve("nutcracker.yml"), folder.resolve("nutcracker.yml"));
    }

    @AfterEach
    void stopProxy() throws IOException {
        Path pid = folder.resolve("proxy.pid");
        if (Files.exists(pid)) {
            ProcessHandle.of(Long.parseLong(Files.readString(pid))).ifPresent(ProcessHandle::destroyForcibly);
        }
    }

    @Test
    void theFirstCommandsServeAKey() {
        String script = Manual.page("docs/proxy.md")
                .replacing("--http 9121", "-s 0 --http 9121")
                .replacing("9121", Ports.free())
                .replacing("-p 22121", "-p " + port)
                .block("sh", "redis-cli");
        assertThat(Manual.shell(folder, script)).contains("syntax is ok", "OK", "ringway_proxy_server_up");
        Await.until("it has stopped", () -> !Files.exists(folder.resolve("proxy.pid")));
    }

    @Test
    void twemproxyIsReplacedUnderARunningApplication() throws IOException {
        String flags = "-c nutcracker.yml -a 127.0.0.1 -s " + Ports.free();
        Program twemproxy = own(Program.start(folder, ("nutcracker -o old.log -p old.pid " + flags).split(" ")))
                .awaitPort(port);
        Files.writeString(
                folder.resolve("nutcracker.pid"), "" + twemproxy.process().pid());
        Program application = own(Program.start(folder, "/usr/bin/python3", "-c", APPLICATION, "" + port))
                .awaitOutput("running");
        Manual.page("docs/proxy.md")
                .section("Replacing twemproxy")
                .replacing("-c nutcracker.yml", flags)
                .runShell(folder);
        Await.until("it has every port", () -> Files.exists(folder.resolve("proxy.pid")));
        Files.createFile(folder.resolve("enough"));
        assertThat(application.awaitExit()).as(application.output()).isZero();
    }

    @Test
    void aColdServerJoinsThroughAMap() {
        Server joining = servers.get(3);
        Manual.page("docs/proxy-failures.md")
                .replacing(" -d ", " -s 0 -d ")
                .replacing("127.0.0.1:6383 --over 10m", joining.address() + " --over 1s")
                .runShell(folder);
        RespClient client = own(new RespClient(port));
        IntStream.range(0, 100).forEach(key -> client.call("SET", key, "v"));
        assertThat((Long) own(new RespClient(joining.port())).call("DBSIZE")).isGreaterThan(1);
    }

    @Test
    void everySettingAndFlagIsOnThePage() throws IOException {
        String page = Files.readString(Checkout.path("docs/proxy.md"));
        Stream.concat(NutcrackerPool.OTHER_SETTINGS.stream(), NutcrackerPool.PLACEMENT_SETTINGS.stream())
                .forEach(setting -> assertThat(page).contains("`" + setting + "`"));
        String help = Cli.run("proxy", "--help").text();
        Pattern.compile("`(--?[a-zA-Z][a-z-]*)[ `]")
                .matcher(page.substring(page.indexOf("## Flags"), page.indexOf("## Watching it")))
                .results()
                .forEach(flag -> assertThat(help).contains(flag.group(1)));
    }
}
