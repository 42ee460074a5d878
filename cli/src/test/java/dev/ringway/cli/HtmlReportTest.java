package dev.ringway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every report in Chromium. The screenshots are left in target/screenshots, to look at. */
class HtmlReportTest {
    private static final String MARKUP = "</title></text><img/src=x/onerror=alert(1)>&amp";
    private static final String LABELS_OUTSIDE = """
            [...document.querySelectorAll('.drawing text')].filter(text => {
              const [own, frame] = [text, text.closest('svg')].map(node => node.getBoundingClientRect());
              return own.left < frame.left - 1 || own.right > frame.right + 1
                  || own.top < frame.top - 1 || own.bottom > frame.bottom + 1;
            }).map(text => text.textContent)""";

    @AutoClose
    private static final Browser BROWSER = new Browser();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "3, 1, inspect",
        "1000, 2, inspect --replicas 3",
        "3, 2, plan --add new --data-size 1TB --rate 1Gbit/s",
        "1000, 3, plan --add new",
        "3, 1, compare --add new",
        "3, 1, simulate balance",
        "12, 2, simulate failure --zipf 0.9",
        "1000, 2, simulate failure",
        "48, 2, simulate availability"
    })
    void aReportLeadsWithItsAnswerFitsAndNeedsNothingElse(int nodes, int pictures, String command) throws IOException {
        List<String> names = new ArrayList<>(List.of(MARKUP));
        IntStream.range(1, nodes).forEach(i -> names.add("cache-" + i + ".eu-west-1.example.com:6379"));
        Path html = folder.resolve("report.html");
        List<Object> args = new ArrayList<>(List.of(command.split(" ", -1)));
        args.addAll(List.of(
                "--servers", Files.write(folder.resolve("servers"), names), "--html", html, "--samples", 50_000));
        String text = Cli.run(args.toArray()).prose();
        assertThat(Files.size(html)).isLessThan(1_000_000);

        List<Object> backgrounds = new ArrayList<>();
        for (ColorScheme scheme : List.of(ColorScheme.LIGHT, ColorScheme.DARK)) {
            try (Page page = BROWSER.newPage(scheme, 1100)) {
                List<String> events = new ArrayList<>();
                page.onRequest(request -> events.add(request.url()));
                page.onConsoleMessage(message -> events.add(message.text()));
                page.navigate(html.toUri().toString());
                assertThat(events).containsExactly(html.toUri().toString());
                assertThat(text).startsWith(page.textContent("h1"));
                assertThat(page.locator("img, script").count()).isZero();
                assertThat(page.locator(".drawing").count()).isEqualTo(pictures);
                assertThat(page.evaluate(LABELS_OUTSIDE)).isEqualTo(List.of());
                if (command.matches("(inspect|plan).*")) {
                    assertThat(page.textContent("main")).contains(MARKUP);
                }
                backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"));
                String name = command.replaceAll(" -.*", "").replace(' ', '-') + "-" + nodes + "-" + scheme + ".png";
                page.screenshot(
                        new Page.ScreenshotOptions().setFullPage(true).setPath(Path.of("target/screenshots", name)));
                page.setViewportSize(390, 800);
                assertThat(page.evaluate("document.documentElement.scrollWidth"))
                        .isEqualTo(390);
            }
        }
        assertThat(backgrounds).doesNotHaveDuplicates();
    }

    @Test
    void anOutputNeverReplacesAnInput() throws IOException {
        Path servers = Files.writeString(folder.resolve("servers"), "a\nb\n");
        Cli.run("inspect", "--servers", servers, "--html", servers).assertRefused("--html would overwrite");
        Cli.run("plan", "--servers", servers, "--add", "c", "--out", servers).assertRefused("--out would overwrite");
        assertThat(servers).hasContent("a\nb\n");
        Path map = folder.resolve("map.json");
        Cli.run("cluster", "init", "--servers", servers, "--map", map).text();
        String live = Files.readString(map);
        Cli.run("inspect", "--map", map, "--html", map).assertRefused("--html would overwrite");
        Cli.run("cluster", "status", "--map", map, "--html", map).assertRefused("--html would overwrite");
        Cli.run("plan", "--map", map, "--add", "c", "--out", map).assertRefused("--out would overwrite");
        Cli.run("simulate", "failure", "--map", map, "--html", map).assertRefused("--html would overwrite");
        Cli.run("compare", "--map", map, "--add", "c", "--map-ca", servers, "--html", servers)
                .assertRefused("--map-ca names");
        assertThat(map).hasContent(live);

        Path next = folder.resolve("next");
        Path sameNext = Files.createSymbolicLink(folder.resolve("link"), folder).resolve("next");
        Cli.run("plan", "--servers", servers, "--add", "c", "--out", next, "--html", sameNext)
                .assertRefused("would overwrite");
        Cli.run("plan", "--servers", servers, "--add", "c", "--out", next, "--html", servers)
                .assertRefused("would overwrite");
        Cli.run("cluster", "init", "--servers", servers, "--map", next, "--html", sameNext)
                .assertRefused("would overwrite");
        Cli.run("cluster", "init", "--servers", servers, "--map", next, "--html", servers)
                .assertRefused("would overwrite");
        assertThat(next).doesNotExist();
    }
}
