package dev.ringway.cli;

import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.options.ColorScheme;
import dev.ringway.testing.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The machine's Chromium, headless. */
public final class Browser implements AutoCloseable {
    private final Playwright playwright =
            Playwright.create(new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    private final com.microsoft.playwright.Browser chromium = playwright
            .chromium()
            .launch(new BrowserType.LaunchOptions()
                    .setExecutablePath(Path.of(Program.run(Path.of("."), "sh", "-c", "command -v chromium")
                            .strip()))
                    .setArgs(List.of("--disable-gpu", "--disable-quic")));

    public Page newPage(ColorScheme scheme, int width) {
        return chromium.newPage(new com.microsoft.playwright.Browser.NewPageOptions()
                .setColorScheme(scheme)
                .setViewportSize(width, 860));
    }

    @Override
    public void close() {
        playwright.close();
    }
}
