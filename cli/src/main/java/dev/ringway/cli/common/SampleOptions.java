package dev.ringway.cli.common;

import dev.ringway.ownership.Sample;
import picocli.CommandLine.Option;

/** The flags for measurements that cannot be exact. */
public final class SampleOptions {
    @Option(
            names = "--samples",
            paramLabel = "N",
            description = "Keys to sample where shares cannot be exact (default: ${DEFAULT-VALUE}).")
    int keys = Sample.DEFAULT.keys();

    @Option(names = "--seed", paramLabel = "N", description = "The seed of all sampling (default: ${DEFAULT-VALUE}).")
    long seed = Sample.DEFAULT.seed();

    public Sample sample() {
        return new Sample(keys, seed);
    }
}
