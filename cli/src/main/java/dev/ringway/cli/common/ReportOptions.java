package dev.ringway.cli.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.report.Json;
import dev.ringway.report.Report;
import dev.ringway.report.html.HtmlRenderer;
import dev.ringway.report.page.Page;
import dev.ringway.report.page.TextRenderer;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags that choose a report's form. */
@SuppressWarnings("NullAway.Init") // picocli sets the command.
public class ReportOptions {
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
    protected CommandSpec command;

    /** Returns the file of {@code --html}, or refuses it. A command that changes anything asks before it does. */
    public final Optional<OutputFile> pageFile() {
        return OutputFile.of(command, "--html");
    }

    public final boolean wantsJson() {
        return json;
    }

    public final void print(Console console, Report report) {
        Optional<OutputFile> file = pageFile();
        if (json) {
            file.ifPresent(html -> write(report.page(), html));
            Json.write(report, console.out());
        } else {
            Page page = report.page();
            file.ifPresent(html -> write(page, html));
            console.print(TextRenderer.render(page, all ? Integer.MAX_VALUE : TextRenderer.SCREEN_ROWS));
        }
    }

    private static void write(Page page, OutputFile html) {
        html.write(HtmlRenderer.render(page).getBytes(UTF_8));
    }
}
