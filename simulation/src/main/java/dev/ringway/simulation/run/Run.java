package dev.ringway.simulation.run;

import dev.ringway.hash.SplitMix;
import dev.ringway.replication.Replicator;
import dev.ringway.replication.host.Settings;
import dev.ringway.replication.operation.Outcome;
import dev.ringway.simulation.cluster.Cluster;
import dev.ringway.simulation.cluster.Machine;
import dev.ringway.simulation.cluster.World;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One seed's cluster under faults, and then without. The seed alone decides all that happens. */
public final class Run {
    private static final long SLOW_NANOS = 45_000_000;
    private static final long FAULTY_MICROS = 1500 * World.MILLI;
    private static final long RECOVERY_MICROS = 20_000 * World.MILLI;

    private final World world;
    private final Mix mix;
    private final Cluster cluster;
    private final Clients clients;
    private final Operator operator;
    private final Invariants invariants;

    /**
     * What came of a run.
     *
     * @param done how many commands succeeded
     * @param unknown how many writes had an unknown outcome
     * @param changes how often the map changed
     * @param fingerprint sums up the order of all events and all that clients saw
     */
    public record Result(long seed, Optional<Failure> failure, int done, int unknown, int changes, long fingerprint) {}

    private Run(long seed) {
        world = new World(seed);
        mix = new Mix(world, seed);
        Settings brisk = Cluster.BRISK;
        Settings.Repair repair = new Settings.Repair(
                world.pick(List.of(0, 1 << 20, 1 << 20)),
                brisk.repair().sweepBytesPerSecond(),
                brisk.repair().antiEntropyBytesPerSecond(),
                mix.antiEntropyMillis,
                world.pick(List.of(1, 4, 64)));
        int timeout = world.pick(List.of(30, 100, 400));
        Settings settings = new Settings(mix.slots, brisk.silenceMillis(), timeout, 20, repair);
        cluster = new Cluster(world, settings, mix.copies + mix.spareMachines, mix.copies);
        if (seed % 4 == 3) {
            // Clients are then paused, and operations read their keys over several turns.
            cluster.machines().forEach(machine -> machine.setNanosOfWork(() -> world.chance(0.3) ? SLOW_NANOS : 0));
        }
        clients = new Clients(cluster, mix);
        operator = new Operator(cluster, mix);
        invariants = new Invariants(cluster, clients);
    }

    /** Runs the seed and checks every invariant. */
    public static Result of(long seed) {
        return of(seed, Run::recover);
    }

    /**
     * Returns why the seed's history is not linearizable, or nothing. It does not wait for the cluster to recover,
     * which a broken protocol may never do. The types are the JDK's, so that it can be called across class loaders.
     */
    public static Optional<String> anomaly(long seed) {
        return of(seed, run -> run.readThroughEachReplica(0, 200 * World.MILLI))
                .failure()
                .filter(failure -> failure.kind() == Failure.Kind.NOT_LINEARIZABLE)
                .map(Failure::detail);
    }

    private static Result of(long seed, Consumer<Run> afterFaults) {
        Run run = new Run(seed);
        try {
            run.suffer();
            afterFaults.accept(run);

        } catch (RuntimeException e) {
            run.invariants.fail(Failure.Kind.CRASH, e + " at " + Arrays.toString(e.getStackTrace()));
        }
        List<Command> commands = run.clients.commands();
        long fingerprint = run.world.events();
        for (Command command : commands) {
            fingerprint = SplitMix.mix(fingerprint + command.end + (command.outcome == Outcome.DONE ? 1 : 0));
        }
        return new Result(
                seed,
                run.invariants.finish(),
                (int) commands.stream()
                        .filter(command -> command.outcome == Outcome.DONE)
                        .count(),
                (int) commands.stream()
                        .filter(command -> command.outcome == Outcome.UNKNOWN && !command.effects.isEmpty())
                        .count(),
                run.cluster.map().changes(),
                fingerprint);
    }

    private void suffer() {
        Nemesis nemesis = new Nemesis(cluster, clients, operator);
        Rounds rounds = new Rounds(cluster, clients, operator, mix);
        cluster.startAll();
        clients.start();
        if (mix.inRounds) {
            rounds.start();
        } else {
            nemesis.start();
        }
        world.runFor(FAULTY_MICROS);
        rounds.stop();
        nemesis.stop();
        clients.stop();
    }

    private void recover() {
        operator.replaceLost();
        cluster.machines().forEach(cluster.map()::tellAll);
        BooleanSupplier atRest = () -> {
            operator.replaceLost();
            return invariants.unrest().isEmpty();
        };
        if (!world.runUntil(atRest, 20 * World.MILLI, RECOVERY_MICROS)) {
            invariants.fail(Failure.Kind.STUCK, invariants.unrest().orElse("it came to rest too late"));
        }
        for (int slot = 0; slot < cluster.slots(); slot++) {
            readThroughEachReplica(slot, RECOVERY_MICROS);
        }
    }

    /** Each replica coordinates in turn, as those before it leave. */
    private void readThroughEachReplica(int slot, long patience) {
        for (Machine replica : cluster.replicas(slot)) {
            succeed(replica, patience, () -> clients.readAll(slot, replica));
            succeed(replica, patience, () -> clients.write(slot, replica));
            replica.post(Replicator::leave);
        }
        for (Machine machine : cluster.machines()) {
            machine.kill();
            machine.start();
        }
    }

    private void succeed(Machine machine, long patience, Supplier<Command> attempt) {
        for (long end = world.now() + patience; world.now() < end; world.runFor(5 * World.MILLI)) {
            Command command = attempt.get();
            world.runUntil(() -> command.outcome != null, World.MILLI, patience);
            if (command.outcome == Outcome.DONE) {
                return;
            }
        }
        invariants.fail(Failure.Kind.STUCK, machine + " serves no command");
    }
}
