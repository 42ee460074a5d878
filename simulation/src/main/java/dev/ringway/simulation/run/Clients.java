package dev.ringway.simulation.run;

import dev.ringway.replication.operation.Outcome;
import dev.ringway.simulation.cluster.Cluster;
import dev.ringway.simulation.cluster.Machine;
import dev.ringway.simulation.cluster.World;
import dev.ringway.simulation.run.KeyCommand.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Calls commands and keeps them all. Some clients stay loyal to a coordinator long after it is deposed. */
final class Clients {
    private final Cluster cluster;
    private final World world;
    private final List<Integer> keys;
    private final Mix mix;
    private final long maxPause;
    private final List<Command> commands = new ArrayList<>();
    private Consumer<Machine> onAcknowledged = machine -> {};
    private long instants;
    private boolean stopped;

    Clients(Cluster cluster, Mix mix) {
        this.cluster = cluster;
        this.mix = mix;
        world = cluster.world();
        keys = IntStream.range(0, mix.keys).boxed().toList();
        maxPause = world.around(15 * World.MILLI, 500 * World.MILLI);
    }

    /** Starts clients that each call one command after another. */
    void start() {
        for (int count = mix.clients; count > 0; count--) {
            double loyalty = world.pick(List.of(0.0, 0.0, 0.8, 0.95));
            loop(world.below(cluster.slots()), world.pick(cluster.machines()), loyalty, null);
        }
    }

    void stop() {
        stopped = true;
    }

    void onAcknowledged(Consumer<Machine> listener) {
        onAcknowledged = listener;
    }

    private void loop(int slot, Machine machine, double loyalty, @Nullable KeyCommand watch) {
        world.after(world.around(500, watch == null ? maxPause : 1000 * World.MILLI), () -> {
            if (stopped) {
                return;
            }
            perhapsPipeline(slot, machine);
            Command command = watch == null ? choose(slot) : exec(watch);
            call(command, machine, () -> {
                boolean watching = command.outcome == Outcome.DONE
                        && command instanceof KeyCommand done
                        && done.kind == Kind.WATCH;
                loop(slot, route(command, machine, loyalty), loyalty, watching ? (KeyCommand) command : null);
            });
        });
    }

    private void perhapsPipeline(int slot, Machine machine) {
        if (mix.pipelines && world.chance(0.4)) {
            call(choose(slot), machine, () -> {});
        }
    }

    private Machine route(Command last, Machine machine, double loyalty) {
        if (world.chance(loyalty) || (last.outcome == Outcome.DONE && world.chance(0.9))) {
            return machine;
        }
        long named = last.outcome == Outcome.MOVED ? machine.node().coordinator(last.slot) : 0;
        return named == 0 ? world.pick(cluster.machines()) : cluster.machineOf(named);
    }

    private Command choose(int slot) {
        if (world.chance(mix.pages)) {
            return new PageCommand(slot, keys.size(), world.chance(0.3));
        }
        Kind kind = world.pick(mix.kinds);
        int count =
                !kind.manyKeys ? 1 : kind == Kind.GET_MANY ? keys.size() : Math.min(keys.size(), 2 + world.below(2));
        return command(slot, kind, world.shuffled(keys).subList(0, count));
    }

    private KeyCommand exec(KeyCommand watch) {
        KeyCommand exec = command(watch.slot, Kind.EXEC, List.of(watch.keys.get(0), world.pick(keys)));
        exec.watch = watch;
        return exec;
    }

    private KeyCommand command(int slot, Kind kind, List<Integer> on) {
        return new KeyCommand(slot, kind, on, commands.size() + 1);
    }

    void callAny(int slot, Machine machine, boolean onlyReads) {
        if (!stopped) {
            if (!onlyReads) {
                perhapsPipeline(slot, machine);
            }
            call(onlyReads ? command(slot, Kind.GET, List.of(world.pick(keys))) : choose(slot), machine, () -> {});
        }
    }

    /** Reads all of the slot's keys at once through the machine. */
    Command readAll(int slot, Machine machine) {
        return call(command(slot, Kind.GET_MANY, keys), machine, () -> {});
    }

    /** Reads some of the slot's keys, each by itself, and leaves the rest in doubt. */
    void readSome(int slot, Machine machine) {
        world.someOf(keys, 0.5).forEach(key -> call(command(slot, Kind.GET, List.of(key)), machine, () -> {}));
    }

    Command write(int slot, Machine machine) {
        return call(command(slot, Kind.INCREMENT, List.of(world.pick(keys))), machine, () -> {});
    }

    private Command call(Command command, Machine machine, Runnable then) {
        commands.add(command);
        command.start = ++instants;
        command.send(machine, () -> {
            command.end = ++instants;
            if (command.outcome == Outcome.DONE) {
                onAcknowledged.accept(machine);
            }
            then.run();
        });
        return command;
    }

    List<Command> commands() {
        return commands;
    }

    int keyCount() {
        return keys.size();
    }
}
