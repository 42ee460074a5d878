package dev.ringway.cli.common;

import dev.ringway.ownership.KeyConsumer;
import dev.ringway.ownership.Sample;
import java.util.function.Consumer;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of a command that measures placements: which keys to measure, and the report's form. */
public class MeasureOptions extends ReportOptions {
    @Mixin
    protected KeysOption keys = new KeysOption();

    @Option(
            names = "--samples",
            paramLabel = "N",
            description = "Keys to sample where shares cannot be exact (default: ${DEFAULT-VALUE}).")
    int samples = Sample.DEFAULT.keys();

    @Option(names = "--seed", paramLabel = "N", description = "The seed of all sampling (default: ${DEFAULT-VALUE}).")
    long seed = Sample.DEFAULT.seed();

    protected final Sample sample() {
        return new Sample(samples, seed);
    }

    /** Measures the user's keys if there are any, and otherwise what the placements or the sample give. */
    public final <T> T measure(
            Console console, Function<Consumer<KeyConsumer>, T> ofKeys, Function<Sample, T> ofSample) {
        pageFile(); // A refusal should not wait for a long measurement.
        return keys.isGiven()
                ? keys.measure(console, ofKeys)
                : Progress.during(console, "Measuring", progress -> ofSample.apply(sample().withProgress(progress)));
    }
}
