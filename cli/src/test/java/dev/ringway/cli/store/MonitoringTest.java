package dev.ringway.cli.store;

import static dev.ringway.cli.store.Stores.THREE;
import static dev.ringway.cli.store.Stores.on;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import dev.ringway.cli.Browser;
import dev.ringway.cli.Cli;
import dev.ringway.testing.Await;
import dev.ringway.testing.Certificate;
import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.Manual;
import dev.ringway.testing.Ports;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The status, the metrics, the probes and the live page, of real nodes. */
class MonitoringTest {
    @AutoClose
    private static final Browser BROWSER = new Browser();

    /** Returns the body, and then the status code. */
    private static String curl(Object... arguments) {
        return Program.run(new ProcessBuilder(Stream.concat(
                        Stream.of("curl", "-sS", "--noproxy", "*", "-w", "%{http_code}"),
                        Stream.of(arguments).map(String::valueOf))
                .toList()));
    }

    private static String url(int node, String path) {
        return "http://127.0.0.1:" + THREE.port(node) + path;
    }

    private static void increment(int node, int keys) {
        try (RespClient client = THREE.client(node)) {
            client.pipeline(IntStream.range(0, keys)
                    .mapToObj(key -> List.of("incr", "counter" + key))
                    .toList());
        }
    }

    private static void awaitText(Page page, String part, String text) {
        Await.until("the page says " + text, () -> page.innerText(part).contains(text));
    }

    private static void screenshot(Page page, String name) {
        page.screenshot(new Page.ScreenshotOptions()
                .setFullPage(true)
                .setPath(Path.of("target/screenshots", "live-" + name + ".png")));
    }

    private static double commands() {
        return curl(url(1, "/metrics"))
                .lines()
                .filter(line -> line.startsWith("ringway_store_command_duration_seconds_count "))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.indexOf(' '))))
                .sum();
    }

    @Test
    void metricsCountCommands() {
        double before = commands();
        increment(1, 100);
        assertThat(commands() - before).isEqualTo(100);
    }

    @Test
    void onePortServesRedisAndBrowsersEvenIfTheyAreSlowToSpeak() {
        try (RespClient redis = THREE.client(1);
                RespClient browser = THREE.client(1)) {
            redis.write("GET /health\r\n");
            assertThat(redis.readValue()).isNull();
            Await.until("the silent one counts as a client", () -> THREE.info(1, "connected_clients") >= 3);
            browser.write("GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n");
            assertThat(browser.readLine()).startsWith("HTTP/1.1 200");
        }
        assertThat(curl("-H", "Host: elsewhere.example", url(1, "/"))).endsWith("403");
    }

    @Test
    void theStatusTheProbesAndThePageFollowAnOutage() {
        Cli well = on(THREE, "cluster", "status", "--wait", "2m");
        assertThat(well.text()).startsWith("All is well: 3 nodes up, 3 copies of every slot.\n");
        JsonNode json = on(THREE, "cluster", "status", "--json").json();
        assertThat(json.get("epoch").asInt()).isPositive();
        assertThat(json.get("nodes").findValuesAsString("name")).containsExactly("node-1", "node-2", "node-3");
        assertThat(curl(url(1, "/ready"))).isEqualTo("ready\n200");
        increment(1, 3000);

        try (Page page = BROWSER.newPage(ColorScheme.LIGHT, 1100)) {
            List<String> complaints = new ArrayList<>();
            page.onConsoleMessage(message -> complaints.add(message.text()));
            page.navigate(url(1, "/"));
            awaitText(page, "h1", "All is well");
            assertThat(page.innerText("main")).contains("The ring", "33.3%", "Changes");
            screenshot(page, "well");

            THREE.kill(3);
            awaitText(page, "h1", "node-3 is down");
            assertThat(complaints).isEmpty();
            increment(2, 50);
            Await.until("hints show", () -> THREE.info(1, "hints") > 0);
            Cli degraded = on(THREE, "cluster", "status");
            assertThat(degraded.status()).isEqualTo(1);
            assertThat(degraded.out())
                    .startsWith(Manual.page("docs/monitoring.md")
                            .block("console", "cluster status")
                            .split("\n", 2)[1])
                    .contains("node-3 is not heard by node-1 and node-2", "Connection refused");
            assertThat(curl(url(1, "/ready"))).endsWith("200");
            screenshot(page, "degraded");
            page.setViewportSize(390, 800);
            assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(390);

            THREE.kill(2);
            Await.until(
                    "the last node is not ready", () -> curl(url(1, "/ready")).endsWith("503"));
            assertThat(curl(url(1, "/health"))).endsWith("200");
            JsonNode down = JsonMapper.shared()
                    .readTree(on(THREE, "cluster", "status", "--json").out());
            assertThat(down.get("health").asString()).isEqualTo("down");
            assertThat(down.get("slots_down").asInt()).isEqualTo(16_384);

            THREE.kill(1);
            awaitText(page, "body", "This node does not answer");
            THREE.up();
            awaitText(page, "h1", "All is well");
            assertThat(page.isVisible("#stale")).isFalse();
        } finally {
            THREE.up();
        }
    }

    @Test
    void aChangeShowsAndItsTextStaysText() {
        String name = "<img/src=x>";
        try (Page page = BROWSER.newPage(ColorScheme.DARK, 1100)) {
            page.navigate(url(2, "/"));
            on(THREE, "cluster", "add", name, "--address", "127.0.0.1:" + Ports.free(), "--no-wait")
                    .text();
            try {
                awaitText(page, "main", "Moves in progress");
                assertThat(page.innerText("h1")).contains(name + " is not started");
                assertThat(page.locator("img").count()).isZero();
                screenshot(page, "change");
                JsonNode json = JsonMapper.shared()
                        .readTree(on(THREE, "cluster", "status", "--json").out());
                assertThat(json.get("change").get("slots_left").asInt()).isGreaterThanOrEqualTo(16_384 * 3 / 4);
            } finally {
                on(THREE, "cluster", "abort").text();
            }
        }
    }

    @Test
    void allButTheProbesFollowThePasswordAndTls() throws IOException {
        try (LocalCluster one = new LocalCluster(1).up()) {
            one.down();
            Path password = Files.writeString(one.folder().resolve("password"), "sésame:1\n");
            Path ca = Certificate.create(one.folder(), "store").file();
            int monitor = Ports.free();
            one.configure(
                    1,
                    "password_file: ../password\ntls: {cert: ../store.crt, key: ../store.key}\nmonitor: 127.0.0.1:"
                            + monitor);
            one.up();
            String site = "https://127.0.0.1:" + one.port(1);
            assertThat(curl("--cacert", ca, site + "/ready")).endsWith("200");
            for (String path : List.of("/", "/status.json", "/metrics")) {
                assertThat(curl("--cacert", ca, site + path)).endsWith("401");
                assertThat(curl("--cacert", ca, "-u", "default:guess", site + path))
                        .endsWith("401");
                assertThat(curl("--cacert", ca, site.replace("//", "//any:s%C3%A9same%3A1@") + path))
                        .endsWith("200")
                        .doesNotContain("same:1");
            }
            assertThat(curl("http://127.0.0.1:" + monitor + "/metrics")).contains("ringway_store_ready 1");
            assertThat(curl("http://127.0.0.1:" + monitor + "/")).endsWith("404");

            on(one, "cluster", "status", "--ca", ca).assertRefused("needs a password", "--password-file");
            assertThat(on(one, "cluster", "status").err()).contains("--tls");
            assertThat(on(one, "cluster", "status", "--ca", ca, "--password-file", password, "--wait", "2m")
                            .text())
                    .startsWith("All is well");
            assertThat(on(one, "backup", one.folder().resolve("b"), "--ca", ca, "--password-file", password)
                            .text())
                    .startsWith("Backed up 0 keys");
        }
    }
}
