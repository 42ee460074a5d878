package dev.ringway.cli.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.report.Json;
import dev.ringway.report.Report;
import dev.ringway.report.html.HtmlRenderer;
import dev.ringway.report.page.TextRenderer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags that choose a report's form. */
public final class ReportOptions {
    @Option(names = "--json", description = "Print JSON, with every row and every digit.")
    boolean json;

    @Option(names = "--all", description = "Print every row of long tables.")
    boolean all;

    @Option(
            names = "--html",
            paramLabel = "FILE",
            description = "Also write the report, with pictures, as one web page.")
    @Nullable
    Path html;

    @Spec(Spec.Target.MIXEE)
    @Nullable
    CommandSpec command;

    public void print(Console console, Report report) {
        if (html != null && command != null) {
            OutputFile.write(command, html, HtmlRenderer.render(report.page()).getBytes(UTF_8), "--html");
        }
        if (json) {
            Json.write(report, console.out());
        } else {
            console.print(TextRenderer.render(report.page(), all ? Integer.MAX_VALUE : TextRenderer.SCREEN_ROWS));
        }
    }
}
