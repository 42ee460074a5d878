package dev.ringway.simulation.run;

import dev.ringway.replication.Replicator;
import dev.ringway.replication.message.Body;
import dev.ringway.replication.message.Message;
import dev.ringway.simulation.cluster.Cluster;
import dev.ringway.simulation.cluster.FakeNetwork;
import dev.ringway.simulation.cluster.Machine;
import dev.ringway.simulation.cluster.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Causes faults and planned changes. Each run draws its own few kinds, because a mix of everything hides the bugs that
 * need one thing to happen many times. Some faults strike at random, and some right after a chosen kind of event.
 */
final class Nemesis {
    private static final List<Class<? extends Body>> KINDS = List.of(
            Body.Store.class,
            Body.Store.class,
            Body.Ack.class,
            Body.Claim.class,
            Body.Promise.class,
            Body.Confirm.class,
            Body.Read.class,
            Body.Found.class,
            Body.Erase.class,
            Body.Compare.class,
            Body.Entry.class,
            Body.Refusal.class,
            Body.Yield.class);

    private final Cluster cluster;
    private final World world;
    private final Clients clients;
    private final Operator operator;
    private final long maxDuration;
    private final List<Consumer<Machine>> faults;
    private final List<Machine> leavers = new ArrayList<>();
    private long quietUntil;
    private boolean stopped;

    Nemesis(Cluster cluster, Clients clients, Operator operator) {
        this.cluster = cluster;
        this.clients = clients;
        this.operator = operator;
        world = cluster.world();
        maxDuration = world.pick(List.of(150, 300, 600)) * World.MILLI;
        List<Consumer<Machine>> deposing = List.of(
                this::cutPower,
                this::cutAllPower,
                this::kill,
                this::pause,
                this::isolate,
                this::split,
                this::leave,
                this::entomb,
                this::stumble);
        List<Consumer<Machine>> others = List.of(
                this::cutLinks, this::stallDisk, this::lag, this::lag, this::skew, this::slander, this::fillDisk);
        faults = new ArrayList<>(world.someOf(deposing, 0.3));
        faults.addAll(world.someOf(others, 0.3));
    }

    void start() {
        setScene();
        strikeAtRandom(world.around(40 * World.MILLI, 400 * World.MILLI));
        if (world.chance(0.4)) {
            double chance = world.pick(List.of(0.02, 0.1, 0.4));
            clients.onAcknowledged(machine -> provoke(machine, chance));
        }
        for (int triggers = world.below(3); triggers > 0; triggers--) {
            double chance = world.pick(List.of(0.05, 0.2, 0.5));
            whenSent(world.pick(KINDS), (from, to, message) -> provoke(world.chance(0.8) ? from : to, chance));
        }
        if (world.chance(0.7)) {
            boolean all = world.chance(0.5);
            whenSent(
                    Body.Claim.class,
                    (from, to, message) -> world.after(0, () -> readAfterOpening(message, from, all)));
        }
    }

    private void readAfterOpening(Message claim, Machine claimant, boolean all) {
        if (!stopped && world.chance(0.4)) {
            if (all) {
                clients.readAll(claim.slot(), claimant);
            } else {
                clients.readSome(claim.slot(), claimant);
            }
        }
    }

    /** Sets the conditions that last for the whole run. */
    private void setScene() {
        cluster.network()
                .degrade(
                        world.pick(List.of(0.0, 0.0, 0.02, 0.15)),
                        world.pick(List.of(0.0, 0.0, 0.02, 0.15)),
                        world.pick(List.of(1, 1, 10)) * World.MILLI);
        for (Machine machine : cluster.machines()) {
            machine.setMaxSyncMicros(world.pick(List.of(1, 1, 10, 60)) * World.MILLI);
        }
        if (world.chance(0.4)) {
            hinder(Body.Compare.class, world.pick(List.of(0.7, 1.0)), true, (from, to) -> true); // Slots stay unswept.
        }
        if (world.chance(0.4)) {
            hinder(Body.Store.class, world.pick(List.of(0.2, 0.5)), world.chance(0.6), (from, to) -> true);
        }
        if (world.chance(0.4)) {
            hinder(world.pick(KINDS), world.pick(List.of(0.2, 0.5)), world.chance(0.5), (from, to) -> true);
        }
    }

    void stop() {
        stopped = true;
        leavers.forEach(Machine::kill);
        leavers.clear();
        cluster.network().heal();
        for (Machine machine : cluster.machines()) {
            machine.pause(0);
            machine.stallDisk(0);
            machine.setMaxSyncMicros(World.MILLI);
            machine.skew(500, 1);
            machine.start();
            machine.post(node -> node.suspects(Set.of()));
        }
    }

    private void strikeAtRandom(long maxGap) {
        world.after(world.around(maxGap / 8, maxGap), () -> {
            if (!stopped) {
                world.pick(faults).accept(world.chance(0.5) ? aCoordinator() : world.pick(cluster.machines()));
                operator.perhapsChange();
                strikeAtRandom(maxGap);
            }
        });
    }

    private Machine aCoordinator() {
        Machine asked = world.pick(cluster.machines());
        long named = asked.isRunning() ? asked.node().coordinator(world.below(cluster.slots())) : 0;
        return named == 0 ? asked : cluster.machineOf(named);
    }

    private void provoke(Machine machine, double chance) {
        if (world.now() >= quietUntil && world.chance(chance)) {
            quietUntil = world.now() + world.around(5 * World.MILLI, 150 * World.MILLI);
            world.after(world.around(1, 2 * World.MILLI), () -> {
                if (!stopped) {
                    world.pick(faults).accept(machine);
                }
            });
        }
    }

    private void cutPower(Machine machine) {
        machine.losePower();
        restartLater(machine);
    }

    private void cutAllPower(Machine first) {
        cluster.machines().forEach(this::cutPower);
    }

    /** Restarts at once, in the same term, and soon loses the power too. */
    private void stumble(Machine machine) {
        machine.kill();
        machine.start();
        world.after(world.around(20 * World.MILLI, 120 * World.MILLI), () -> {
            if (!stopped && world.chance(0.5)) {
                cutAllPower(machine);
            }
        });
    }

    private void kill(Machine machine) {
        machine.kill();
        restartLater(machine);
    }

    private void restartLater(Machine machine) {
        world.after(world.around(World.MILLI, maxDuration), machine::start);
    }

    private void leave(Machine machine) {
        machine.post(Replicator::leave);
        leavers.add(machine);
        world.after(world.around(World.MILLI, 100 * World.MILLI), () -> {
            if (leavers.remove(machine)) {
                kill(machine);
            }
        });
    }

    private void pause(Machine machine) {
        machine.pause(duration());
    }

    private void isolate(Machine machine) {
        cut((from, to) -> from == machine || to == machine);
    }

    /** Cuts the machine off with its clock stopped, so that it goes on believing in its terms. */
    private void entomb(Machine machine) {
        machine.skew(0, 0);
        isolate(machine);
        world.after(duration(), () -> machine.skew(0, 1));
    }

    private void split(Machine machine) {
        List<Machine> side = world.someOf(cluster.machines(), 0.4);
        cut((from, to) -> side.contains(from) != side.contains(to));
    }

    /** Cuts some of the machine's links, in one direction or both. */
    private void cutLinks(Machine machine) {
        List<Machine> far = world.someOf(cluster.machines(), 0.5);
        int directions = 1 + world.below(3);
        cut((from, to) -> (directions != 1 && from == machine && far.contains(to))
                || (directions != 2 && to == machine && far.contains(from)));
    }

    private void cut(BiPredicate<Machine, Machine> links) {
        world.after(duration(), cluster.network().cut(links, world.chance(0.5)));
    }

    private void stallDisk(Machine machine) {
        machine.stallDisk(duration());
    }

    private void lag(Machine machine) {
        List<Machine> far = world.someOf(cluster.machines(), 0.6);
        world.after(duration(), hinder(world.pick(KINDS), 1, world.chance(0.5), (from, to) -> far.contains(to)));
    }

    private Runnable hinder(
            Class<? extends Body> kind, double chance, boolean lose, BiPredicate<Machine, Machine> links) {
        return cluster.network().apply((from, to, message) -> {
            if (!kind.isInstance(message.body()) || !links.test(from, to) || !world.chance(chance)) {
                return 0;
            }
            return lose ? FakeNetwork.LOST : world.around(5 * World.MILLI, maxDuration);
        });
    }

    private void skew(Machine machine) {
        machine.skew(world.below(401) - 200, world.pick(List.of(0.2, 0.5, 1.0, 3.0)));
    }

    private void slander(Machine machine) {
        Set<Long> suspects = world.someOf(cluster.machines(), 0.5).stream()
                .map(Machine::member)
                .collect(Collectors.toSet());
        machine.post(node -> node.suspects(suspects));
        world.after(duration(), () -> machine.post(node -> node.suspects(Set.of())));
    }

    private void fillDisk(Machine machine) {
        machine.post(node -> node.diskFull(true));
        world.after(duration() / 4, () -> machine.post(node -> node.diskFull(false)));
    }

    private long duration() {
        return world.around(40 * World.MILLI, maxDuration);
    }

    private void whenSent(Class<? extends Body> kind, Listener listener) {
        cluster.network().apply((from, to, message) -> {
            if (kind.isInstance(message.body())) {
                listener.sent(from, to, message);
            }
            return 0;
        });
    }

    private interface Listener {
        void sent(Machine from, Machine to, Message message);
    }
}
