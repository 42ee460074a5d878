package dev.ringway.cli.common;

import java.time.Duration;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Shows the work done and the time left once work has taken a while: a bar on a terminal, or else a line at times. */
public final class Progress implements AutoCloseable {
    private static final Duration QUIET_ON_TERMINAL = Duration.ofSeconds(1);
    private static final Duration BETWEEN_LINES = Duration.ofSeconds(5);
    private static final int WIDTH = 79;
    private static final long MIB = 1 << 20;
    private static final int WHOLE = 100;

    private final Console console;
    private final String task;
    private final long total;
    private final boolean inBytes;
    private final long started = System.nanoTime();
    private @Nullable ProgressBar bar;

    /** Starts the clock for {@code total} bytes, or -1 if that is unknown. */
    public Progress(Console console, String task, long total) {
        this(console, task, total, true);
    }

    private Progress(Console console, String task, long total, boolean inBytes) {
        this.console = console;
        this.task = task;
        this.total = total;
        this.inBytes = inBytes;
    }

    /** Runs work that tells what fraction of it is done. */
    public static <T> T during(Console console, String task, Function<DoubleConsumer, T> work) {
        try (Progress progress = new Progress(console, task, WHOLE, false)) {
            return work.apply(done -> progress.reach((long) (done * WHOLE)));
        }
    }

    public void reach(long done) {
        if (bar != null) {
            bar.stepTo(done);
            return;
        }
        Duration elapsed = Duration.ofNanos(System.nanoTime() - started);
        boolean terminal = console.isTerminal();
        if (elapsed.compareTo(terminal ? QUIET_ON_TERMINAL : BETWEEN_LINES) > 0) {
            ProgressBarBuilder builder = new ProgressBarBuilder();
            bar = (inBytes ? builder.setUnit(" MiB", MIB).showSpeed() : builder.continuousUpdate())
                    .setTaskName(task)
                    .setInitialMax(total)
                    .startsFrom(done, elapsed)
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(terminal ? 200 : (int) BETWEEN_LINES.toMillis())
                    .setConsumer(new DelegatingProgressBarConsumer(terminal ? console::redraw : console::say, WIDTH))
                    .build();
        }
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
            if (console.isTerminal()) {
                console.redraw("");
            }
        }
    }
}
