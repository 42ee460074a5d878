package dev.ringway.cli.cluster;

import dev.ringway.cli.common.CommandFailure;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that keep a command from changing the map. */
final class Guards {
    @Option(names = "--dry-run", description = "Show what would happen, and change nothing.")
    boolean dryRun;

    @Option(names = "--expect-epoch", paramLabel = "N", description = "Exit with 1 unless the map is at this epoch.")
    @Nullable
    Long expected;

    void requireEpoch(long epoch) {
        if (expected != null && expected != epoch) {
            throw CommandFailure.failed(
                    "the map is at epoch " + epoch + ", and --expect-epoch is " + expected + "; nothing was changed");
        }
    }
}
