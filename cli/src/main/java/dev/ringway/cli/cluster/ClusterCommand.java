package dev.ringway.cli.cluster;

import dev.ringway.cli.common.Console;
import picocli.CommandLine.Command;

/** {@code ringway cluster}. */
@Command(hidden = true)
public final class ClusterCommand implements Runnable {
    private final Console console;

    public ClusterCommand(Console console) {
        this.console = console;
    }

    @Override
    public void run() {
        throw dev.ringway.cli.common.CommandFailure.failed(
                "not built yet: " + console.getClass().getSimpleName());
    }
}
