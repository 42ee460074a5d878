package dev.ringway.cli.simulate;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Console;
import dev.ringway.cli.common.MeasureOptions;
import dev.ringway.cli.common.Placed;
import dev.ringway.ownership.Sample;
import dev.ringway.placement.Placement;
import dev.ringway.plan.SlotTable;
import dev.ringway.scenario.Setting;
import dev.ringway.scenario.workload.Workload;
import dev.ringway.scheme.Schemes;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that all scenarios share. */
final class ScenarioOptions extends MeasureOptions {
    private static final double USUAL_EXPONENT = 0.99;

    @Option(
            names = "--workload",
            paramLabel = "NAME",
            description = "uniform (the default), or zipf over --samples keys.")
    @Nullable
    String workload;

    @Option(names = "--zipf", paramLabel = "EXPONENT", description = "A Zipf workload with this skew (default: 0.99).")
    @Nullable
    Double exponent;

    Setting load(Console console, Placed placed, int usualReplicas) {
        pageFile(); // A refusal should not wait for a long simulation.
        Placement chosen = placed.placement();
        int replicas = placed.replicas();
        if (replicas < usualReplicas
                && !command.commandLine().getParseResult().hasMatchedOption("--replicas")
                && chosen.defaultReplicas() == 1) {
            replicas = Math.min(usualReplicas, chosen.topology().activeCount());
            if (chosen instanceof SlotTable && placed.servers().map().isEmpty()) {
                chosen = Schemes.place(chosen.scheme().with("replicas", replicas), chosen.topology());
            }
            replicas = Math.min(replicas, chosen.maxReplicas());
        }
        return new Setting(chosen, replicas, workload(console), sample().seed());
    }

    private Workload workload(Console console) {
        Sample sample = sample();
        if (workload != null && !workload.matches("(?i)uniform|zipf")) {
            throw CommandFailure.badInput("--workload is uniform or zipf; give your own keys with --keys");
        }
        boolean uniform = "uniform".equalsIgnoreCase(workload);
        boolean zipf = "zipf".equalsIgnoreCase(workload) || exponent != null;
        if ((uniform && zipf) || (keys.isGiven() && (uniform || zipf))) {
            throw CommandFailure.badInput("choose one workload: uniform, Zipf or --keys");
        }
        if (keys.isGiven()) {
            return keys.measure(console, Workload::of);
        }
        return zipf ? Workload.zipf(sample, exponent == null ? USUAL_EXPONENT : exponent) : Workload.uniform(sample);
    }
}
