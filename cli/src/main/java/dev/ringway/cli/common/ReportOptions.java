package dev.ringway.cli.common;

import dev.ringway.report.Json;
import dev.ringway.report.Report;
import dev.ringway.report.page.TextRenderer;
import picocli.CommandLine.Option;

/** The flags that choose a report's form. */
public final class ReportOptions {
    @Option(names = "--json", description = "Print JSON, with every row and every digit.")
    boolean json;

    @Option(names = "--all", description = "Print every row of long tables.")
    boolean all;

    public void print(Console console, Report report) {
        if (json) {
            Json.write(report, console.out());
        } else {
            console.print(TextRenderer.render(report.page(), all ? Integer.MAX_VALUE : TextRenderer.SCREEN_ROWS));
        }
    }
}
