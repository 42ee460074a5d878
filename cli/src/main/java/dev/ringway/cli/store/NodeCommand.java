package dev.ringway.cli.store;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Homes;
import dev.ringway.membership.home.Home;
import dev.ringway.store.NodeSettings;
import dev.ringway.store.Supervisor;
import dev.ringway.store.folder.NodeFailure;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "node",
        description = "Run one node of a store, in the foreground.",
        footer = {
            "",
            "The file is YAML, and needs only these:",
            "  name: node-1                          # as in the map",
            "  map: etcd://10.0.0.9:2379/ringway     # or a path, or zk://...",
            "  data: /var/lib/ringway",
            "An address other than loopback also needs password_file and secret_file."
        })
final class NodeCommand implements Runnable {
    @Option(
            names = {"-c", "--config"},
            required = true,
            paramLabel = "FILE",
            description = "The node's settings.")
    Path config = Path.of("");

    @Mixin
    Homes homes = new Homes();

    @Override
    public void run() {
        NodeFile file = new NodeFile(config);
        NodeSettings settings = file.settings();
        try (Home home = homes.open(file.map())) {
            Homes.reporting(() -> {
                serve(new Supervisor(settings, home));
                return home;
            });
        } catch (NodeFailure e) {
            throw CommandFailure.failed(e.messageFor(file.map()));
        }
    }

    private static void serve(Supervisor node) {
        // A stop that was asked for is a success, where the JVM would report the signal.
        Thread onSignal = new Thread(() -> {
            node.close();
            Runtime.getRuntime().halt(0);
        });
        Runtime.getRuntime().addShutdownHook(onSignal);
        try {
            node.run();
        } catch (RuntimeException | Error e) {
            // It exits as if it had crashed, which the protocol allows for. Closing could touch a failing disk.
            Runtime.getRuntime().removeShutdownHook(onSignal);
            throw e;
        }
    }
}
