package dev.ringway.cli.common;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.Await;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

class ProgressTest {
    @Test
    void longWorkShowsABarOnATerminalAndWipesIt() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Progress.during(new Console(InputStream.nullInputStream(), out, err, true), "Measuring", progress -> {
            Await.until("the bar shows", () -> {
                progress.accept(0.4);
                return err.toString(UTF_8).contains("Measuring  40%");
            });
            return "done";
        });
        assertThat(err.toString(UTF_8)).endsWith("\r\033[K");
        assertThat(out.size()).isZero();
    }
}
