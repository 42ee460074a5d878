package dev.ringway.cli.cluster;

import dev.ringway.cli.handover.Throttles;
import dev.ringway.cluster.Throttle;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of a change that only a store heeds. */
final class StoreFlags {
    @Option(
            names = "--throttle",
            paramLabel = "RATE",
            converter = Throttles.class,
            description = Throttles.RATE + " Default: auto.")
    @Nullable
    Throttle throttle;

    @Option(
            names = "--allow-fewer",
            description = "Let a store end up with fewer copies of a slot, or with them in fewer racks.")
    boolean allowFewer;
}
