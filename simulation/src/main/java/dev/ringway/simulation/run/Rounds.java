package dev.ringway.simulation.run;

import dev.ringway.replication.data.SlotEntry;
import dev.ringway.replication.data.Term;
import dev.ringway.replication.message.Body;
import dev.ringway.replication.message.Message;
import dev.ringway.simulation.cluster.Cluster;
import dev.ringway.simulation.cluster.FakeNetwork;
import dev.ringway.simulation.cluster.Machine;
import dev.ringway.simulation.cluster.World;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Drives slot 0 through many short terms, each left half done. A round picks a coordinator and a bare quorum for it,
 * cuts off the rest, gives it a few commands, and lets only some of their messages through. The deepest bugs need
 * three or four such terms in a row, which faults at random hardly ever produce.
 */
final class Rounds {
    private final Cluster cluster;
    private final World world;
    private final Clients clients;
    private final Operator operator;
    private final Mix mix;
    private @Nullable Round round;

    Rounds(Cluster cluster, Clients clients, Operator operator, Mix mix) {
        this.cluster = cluster;
        this.clients = clients;
        this.operator = operator;
        world = cluster.world();
        this.mix = mix;
    }

    void start() {
        cluster.network().apply((from, to, message) -> round == null ? 0 : round.delay(from, to, message));
        next();
    }

    void stop() {
        round = null;
        cluster.map().withholdFrom(Set.of());
    }

    private void next() {
        operator.perhapsChange();
        Round begun = new Round();
        round = begun;
        begun.begin();
    }

    private final class Round {

        private final boolean sparesOldCoordinators = world.chance(mix.zombies * 0.6);
        private final Machine coordinator = inOrderOfChoice().stream()
                .filter(cluster.replicas(0)::contains)
                .findFirst()
                .orElseThrow();
        private final Set<Machine> quorum = bareQuorum();
        private final boolean onlyReads = world.chance(0.3);

        // The last epoch in which sweeps get through. That may leave out the term after a flip.
        private final long sweptEpoch = !world.chance(mix.sweeps)
                ? 0
                : world.chance(0.5) ? cluster.map().entry(0).epoch() : Term.MAX_EPOCH;
        private final double recordsLost = world.pick(List.of(0.0, 0.0, 0.5, 1.0));
        private final double intentsLost = world.pick(List.of(0.0, 0.0, 0.0, 0.5, 1.0));
        private final double acksLost = world.pick(List.of(0.0, 0.0, 0.0, 0.0, 0.5));

        // Once the term is open, it may go on with another quorum, whose members never heard its claim.
        private final Set<Machine> laterQuorum = world.chance(mix.secondQuorums) ? bareQuorum() : quorum;
        private final Set<Machine> others = new LinkedHashSet<>(cluster.machines());
        private final boolean leaky = world.chance(mix.lateness / 2);
        private Set<Machine> side = quorum;
        private Runnable mend = () -> {};
        private boolean claimed;

        private List<Machine> inOrderOfChoice() {
            List<Machine> machines = world.shuffled(cluster.machines());
            machines.sort(Comparator.comparing(machine -> sparesOldCoordinators && coordinates(machine)));
            return machines;
        }

        private Set<Machine> bareQuorum() {
            SlotEntry entry = cluster.map().entry(0);
            Set<Machine> members = new LinkedHashSet<>();
            int positions = 0;
            List<Machine> candidates = new ArrayList<>(List.of(coordinator));
            candidates.addAll(inOrderOfChoice());
            for (Machine machine : candidates) {
                int position = entry.positionOf(machine.member());
                if (position >= 0 && !entry.quorum().isMetBy(positions)) {
                    positions |= 1 << position;
                    members.add(machine);
                }
            }
            return members;
        }

        void begin() {

            others.removeAll(quorum);
            others.removeAll(laterQuorum);

            for (Machine machine : cluster.machines()) {
                boolean needed = !others.contains(machine);
                if (world.chance(mix.powerCuts)) {
                    machine.losePower();
                } else if (needed && coordinates(machine)) {
                    machine.kill();
                }
                start(machine);
                // With its clock stopped, a coordinator that is cut off never notices.
                machine.skew(world.below(60), !needed && world.chance(mix.zombies) ? 0 : 1);
            }
            cluster.map().withholdFrom(others);
            mend = cluster.network()
                    .cut((from, to) -> others.contains(from) != others.contains(to), world.chance(mix.lateness));
            world.after(250 * World.MILLI, this::end);
        }

        long delay(Machine from, Machine to, Message message) {
            Body body = message.body();
            if (body instanceof Body.Claim && from == coordinator && !claimed) {
                claimed = true;
                world.after(0, this::work);
            }
            if ((body instanceof Body.Prevote && from != coordinator)
                    || (body instanceof Body.Compare && Term.epoch(message.term()) > sweptEpoch)
                    || (body instanceof Body.Fenced && from == coordinator && !side.contains(to))) {
                return FakeNetwork.LOST;
            }
            // A late message does the most harm right behind a newer one.
            if (world.chance(body instanceof Body.Read ? 0.7 : 0.1)) {
                world.after(World.MILLI, () -> cluster.network().release(to));
            }
            if (others.contains(from) != others.contains(to)) {
                boolean leaks = leaky && claimed && (body instanceof Body.Store || body instanceof Body.Ack);
                return leaks ? world.around(100, 30 * World.MILLI) : 0;
            }
            double chance = body instanceof Body.Ack ? acksLost : body instanceof Body.Erase ? 0.5 : 0;
            if (body instanceof Body.Store store) {
                chance = !store.key().isIntent() ? recordsLost : store.record().isLive() ? intentsLost : 0;
                if (!store.key().isIntent() && world.chance(mix.stumbles)) {
                    world.after(world.around(200, 5 * World.MILLI), () -> stumble(to));
                }
            }
            if (!world.chance(chance)) {
                return body instanceof Body.Found && world.chance(0.3) ? world.around(100, 3 * World.MILLI) : 0;
            }
            if (!world.chance(mix.lateness)) {
                return FakeNetwork.LOST;
            }
            return world.chance(0.5) ? FakeNetwork.PARKED : world.around(3 * World.MILLI, 300 * World.MILLI);
        }

        private void work() {
            long length = world.around(mix.roundMillis * World.MILLI / 3, mix.roundMillis * World.MILLI);
            world.after(5 * World.MILLI, () -> side = laterQuorum);
            for (int count = world.below(mix.commandsARound + 1); count > 0; count--) {
                call(coordinator, world.chance(0.4) ? 0 : world.below((int) length));
            }
            for (Machine deposed : cluster.machines()) {
                for (int count = deposed != coordinator && coordinates(deposed) ? world.below(3) : 0;
                        count > 0;
                        count--) {
                    call(deposed, world.below((int) length));
                }
            }
            world.after(length, this::end);
        }

        private static boolean coordinates(Machine machine) {
            return machine.isRunning() && machine.node().status().coordinated() > 0;
        }

        private void stumble(Machine machine) {
            if (round == this) {
                machine.kill();
                start(machine);
            }
        }

        private void start(Machine machine) {
            Set<Long> suspects = others.stream().map(Machine::member).collect(Collectors.toSet());
            machine.start();
            machine.post(node -> node.suspects(others.contains(machine) ? Set.of() : suspects));
        }

        private void call(Machine machine, long delay) {
            world.after(delay, () -> clients.callAny(0, machine, onlyReads));
        }

        private void end() {
            if (round == this) {
                next();
                mend.run();
            }
        }
    }
}
