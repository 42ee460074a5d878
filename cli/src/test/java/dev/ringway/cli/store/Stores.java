package dev.ringway.cli.store;

import dev.ringway.cli.Cli;
import dev.ringway.testing.LocalCluster;
import java.util.stream.Stream;

/** Running stores that this package's tests share, and leave running. They end with the JVM. */
final class Stores {
    static final LocalCluster THREE = new LocalCluster(3).up();

    private Stores() {}

    /** Runs a command on a store. */
    static Cli on(LocalCluster store, Object... arguments) {
        return Cli.run(Stream.concat(
                        Stream.of(arguments), Stream.of("--map", store.folder().resolve("map.json")))
                .toArray());
    }
}
