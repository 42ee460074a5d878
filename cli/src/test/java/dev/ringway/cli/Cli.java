package dev.ringway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.cli.common.Console;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One run of the command line in this JVM. Arguments may be paths and numbers. */
public record Cli(int status, String out, String err) {
    public static Cli run(Object... args) {
        return runWithInput("", args);
    }

    public static Cli runWithInput(String input, Object... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(
                new Console(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, false),
                Arrays.stream(args).map(String::valueOf).toArray(String[]::new));
        return new Cli(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** Returns the output of a run that must have succeeded. */
    public String text() {
        assertThat(status).as(err).isZero();
        return out;
    }

    /** Returns the output with its line breaks and padding undone, for looking up a sentence. */
    public String prose() {
        return text().replaceAll("\\s+", " ");
    }

    public JsonNode json() {
        return JsonMapper.shared().readTree(text());
    }

    /** Asserts exit status 2, no result, and a message with these parts and no stack trace. */
    public void assertRefused(String... parts) {
        assertThat(err).contains(parts).doesNotContain("Exception", "  at ");
        assertThat(status).as(err).isEqualTo(2);
        assertThat(out).isEmpty();
    }
}
