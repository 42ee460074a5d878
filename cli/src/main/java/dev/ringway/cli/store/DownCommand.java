package dev.ringway.cli.store;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Console;
import dev.ringway.report.Json;
import dev.ringway.store.folder.NodeFailure;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.core.JsonGenerator;

@Command(name = "down", description = "Stop the store that 'up' started. Its data stays.")
final class DownCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    LocalStore store = new LocalStore();

    @Option(names = "--json", description = "Print the names of the nodes that were stopped, as JSON.")
    boolean json;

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
            if (json) {
                try (JsonGenerator out = Json.open(console.out())) {
                    Json.strings(out.writeStartObject(), "stopped", stopped);
                    out.writeEndObject().writeRaw('\n');
                }
            }
            return 0;
        } catch (NodeFailure e) {
            throw CommandFailure.failed(String.valueOf(e.getMessage()));
        }
    }
}
