package dev.ringway.cli.store;

import static dev.ringway.cli.store.Stores.THREE;
import static dev.ringway.cli.store.Stores.on;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import com.microsoft.playwright.CDPSession;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import com.sun.net.httpserver.HttpServer;
import dev.ringway.cli.Browser;
import dev.ringway.report.html.HtmlRenderer;
import dev.ringway.testing.Await;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The live page never says that all is well unless it has just been told so. */
class LivePageTest {
    @AutoClose
    private static final Browser BROWSER = new Browser();

    @AutoClose
    private final Page page = BROWSER.newPage(ColorScheme.LIGHT, 1100);

    private void awaitText(String part, String text) {
        Await.until("the page says " + text, () -> page.innerText(part).contains(text));
    }

    private void screenshot(String name) {
        page.screenshot(new Page.ScreenshotOptions().setPath(Path.of("target/screenshots", "live-" + name + ".png")));
    }

    @Test
    void aSelectionHidesNeitherALostMapNorAHungNode() throws IOException {
        on(THREE, "cluster", "status", "--wait", "2m").text();
        page.navigate("http://127.0.0.1:" + THREE.port(1) + "/");
        awaitText("h1", "All is well");
        page.locator("td").first().selectText();
        awaitText("#stale", "while text is selected");
        assertThat(page.evaluate("getSelection().toString()")).isEqualTo("node-1");
        screenshot("selected");

        Path map = THREE.folder().resolve("map.json");
        Path aside = Files.move(map, map.resolveSibling("aside.json"));
        try {
            awaitText("h1", "Degraded: the map is lost");
            assertThat(THREE.info(1, "map_reachable")).isZero();
            screenshot("lost-map");
        } finally {
            Files.move(aside, map);
        }
        awaitText("h1", "All is well");

        page.locator("td").first().selectText();
        THREE.signal("STOP", 1);
        try {
            awaitText("h1", "Unknown");
            screenshot("hung");
        } finally {
            THREE.signal("CONT", 1);
        }
        awaitText("h1", "All is well");
    }

    /** The server stands for a node whose password is changed under an open tab. */
    @Test
    void aRefusedLoginIsNamedAndItsPromptStays() throws IOException {
        AtomicBoolean locked = new AtomicBoolean();
        AtomicInteger refusals = new AtomicInteger();
        byte[] html = HtmlRenderer.renderLive(new dev.ringway.report.page.Page("node-1", "", "All is well.", List.of()))
                .getBytes(UTF_8);
        HttpServer node = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        node.createContext("/", exchange -> {
            try (exchange) {
                if (locked.get()) {
                    refusals.incrementAndGet();
                    exchange.getResponseHeaders().add("WWW-Authenticate", "Basic realm=\"Ringway\"");
                    exchange.sendResponseHeaders(401, -1);
                } else {
                    exchange.sendResponseHeaders(200, html.length);
                    exchange.getResponseBody().write(html);
                }
            }
        });
        node.start();
        try {
            page.navigate("http://127.0.0.1:" + node.getAddress().getPort() + "/");
            LoginPrompts prompts = new LoginPrompts(page.context().newCDPSession(page));
            locked.set(true);

            awaitText("#stale", "password (401)");
            assertThat(page.innerText("h1")).startsWith("Unknown");
            screenshot("login");
            // These take longer than any time limit of the page.
            Await.until("it has asked some times", () -> page.isVisible("#stale") && refusals.get() >= 5);
            assertThat(prompts.open).hasSize(1);

            prompts.cancel();
            awaitText("#stale", "Reload the page to log in");
            locked.set(false);
            awaitText("h1", "All is well");
            assertThat(prompts.open).isEmpty();
        } finally {
            node.stop(0);
        }
    }

    /** Holds a request at its login, as the prompt does that a headless browser cannot show. */
    private static final class LoginPrompts {
        final List<JsonElement> open = new ArrayList<>();
        private final CDPSession session;

        LoginPrompts(CDPSession session) {
            this.session = session;
            session.on(
                    "Fetch.requestPaused",
                    event -> send("continueRequest", "{requestId: " + event.get("requestId") + "}"));
            session.on("Fetch.authRequired", event -> open.add(event.get("requestId")));
            send("enable", "{handleAuthRequests: true}");
        }

        void cancel() {
            send(
                    "continueWithAuth",
                    "{requestId: " + open.remove(0) + ", authChallengeResponse: {response: CancelAuth}}");
        }

        private void send(String method, String arguments) {
            session.send("Fetch." + method, JsonParser.parseString(arguments).getAsJsonObject());
        }
    }
}
