package dev.ringway.cli.store;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Console;
import dev.ringway.store.folder.NodeFailure;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "down", description = "Stop the store that 'up' started. Its data stays.")
final class DownCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    LocalStore store = new LocalStore();

    DownCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws InterruptedException {
        if (!Files.isDirectory(store.dir)) {
            throw CommandFailure.badInput("there is no store in " + store.dir + "; name its folder with --dir");
        }
        try {
            List<String> stopped = store.stop(store.nodesOnDisk());
            console.say(stopped.isEmpty() ? "No node was running." : "Stopped " + String.join(", ", stopped) + ".");
            return 0;
        } catch (NodeFailure e) {
            throw CommandFailure.failed(String.valueOf(e.getMessage()));
        }
    }
}
