package dev.ringway.cli.proxy;

import dev.ringway.cli.common.Console;
import picocli.CommandLine.Command;

/** {@code ringway proxy}. */
@Command(hidden = true)
public final class ProxyCommand implements Runnable {
    private final Console console;

    public ProxyCommand(Console console) {
        this.console = console;
    }

    @Override
    public void run() {
        throw dev.ringway.cli.common.CommandFailure.failed(
                "not built yet: " + console.getClass().getSimpleName());
    }
}
