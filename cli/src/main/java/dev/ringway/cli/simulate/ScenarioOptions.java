package dev.ringway.cli.simulate;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Console;
import dev.ringway.cli.common.KeysOption;
import dev.ringway.cli.common.Placed;
import dev.ringway.cli.common.PlacementOptions;
import dev.ringway.cli.common.ReportOptions;
import dev.ringway.cli.common.SampleOptions;
import dev.ringway.ownership.Sample;
import dev.ringway.placement.Placement;
import dev.ringway.scenario.Setting;
import dev.ringway.scenario.workload.Workload;
import dev.ringway.scheme.Schemes;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags that all scenarios share. */
final class ScenarioOptions {
    private static final double USUAL_EXPONENT = 0.99;

    @Mixin
    PlacementOptions placement = new PlacementOptions();

    @Option(
            names = "--workload",
            paramLabel = "NAME",
            description = "uniform (the default), or zipf over --samples keys.")
    @Nullable
    String workload;

    @Option(names = "--zipf", paramLabel = "EXPONENT", description = "A Zipf workload with this skew (default: 0.99).")
    @Nullable
    Double exponent;

    @Mixin
    KeysOption keys = new KeysOption();

    @Mixin
    SampleOptions sampling = new SampleOptions();

    @Mixin
    ReportOptions report = new ReportOptions();

    @Spec(Spec.Target.MIXEE)
    @Nullable
    CommandSpec command;

    /** Reads the setting, with up to {@code usualReplicas} where neither a flag nor the placement gives a number. */
    Setting load(Console console, int usualReplicas) {
        Placed placed = placement.load(console);
        Placement chosen = placed.placement();
        int replicas = placed.replicas();
        if (replicas < usualReplicas
                && command != null
                && !wasGiven(command, "--replicas")
                && chosen.defaultReplicas() == 1) {
            replicas = Math.min(usualReplicas, chosen.topology().activeCount());
            if (chosen.scheme().name().equals("slots") && placed.servers().map().isEmpty()) {
                chosen = Schemes.place(chosen.scheme().with("replicas", replicas), chosen.topology());
            }
            replicas = Math.min(replicas, chosen.maxReplicas());
        }
        return new Setting(
                chosen, replicas, workload(console), sampling.sample().seed());
    }

    private static boolean wasGiven(CommandSpec command, String flag) {
        return command.commandLine().getParseResult().hasMatchedOption(flag);
    }

    private Workload workload(Console console) {
        Sample sample = sampling.sample();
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
