package dev.ringway.simulation.run;

import dev.ringway.simulation.cluster.World;
import dev.ringway.simulation.run.KeyCommand.Kind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * The shape of one run: its cluster, commands and faults. All is drawn at random, and then half of the runs narrow it
 * to one theme, because a bug that needs six conditions at once is otherwise out of reach. Doubles are chances.
 */
final class Mix {
    private final World world;

    int copies;
    int spareMachines;
    int slots;
    int keys;
    int antiEntropyMillis;

    /** The commands to pick from, some more than once. */
    List<Kind> kinds;

    double pages;

    /** How many clients call one command after another. */
    int clients;

    /** Whether a command may come with another, which its node then runs in the same turn. */
    boolean pipelines;

    double moves;
    double aborts;
    double diskLosses;
    int mapDelayMillis;
    int flipDelayMillis;

    /** Whether {@link Rounds} makes the faults, and not {@link Nemesis}. The rest is for the rounds. */
    boolean inRounds;

    double sweeps;
    double powerCuts;
    double stumbles;
    double zombies;
    double lateness;
    double secondQuorums;
    int commandsARound;
    int roundMillis;

    Mix(World world, long seed) {
        this.world = world;
        copies = one(1, 2, 3, 3, 3, 3, 3, 3, 3, 3, 5, 5, 5);
        spareMachines = one(0, 0, 0, 1, 2);
        slots = world.chance(0.1) ? 2 : 1;
        keys = one(1, 2, 2, 3, 3, 4, 6, 12);
        antiEntropyMillis = one(15, 60, 200);
        kinds = anyKinds();
        pages = one(0.0, 0.0, 0.0, 0.1);
        moves = one(0.3, 1.0);
        aborts = one(0.0, 0.3, 0.7);
        diskLosses = one(0.0, 0.0, 0.0, 0.4);
        mapDelayMillis = one(1, 30, 600);
        flipDelayMillis = one(1, 30, 300);
        inRounds = world.chance(0.4);
        clients = inRounds ? one(0, 0, 1, 2) : one(2, 3, 4, 5);
        sweeps = one(0.0, 0.0, 0.3, 0.8);
        powerCuts = one(0.0, 0.1, 0.4);
        stumbles = one(0.0, 0.0, 0.2);
        zombies = one(0.0, 0.5, 1.0);
        lateness = one(0.0, 0.5, 1.0);
        secondQuorums = one(0.0, 0.3);
        commandsARound = one(2, 3, 6);
        roundMillis = one(15, 30, 150);
        List<Runnable> themes = List.of(this::deposals, this::restarts, this::intents, this::purges, this::handovers);
        int theme = Math.floorMod(seed, 2 * themes.size());
        pipelines = seed / (2L * themes.size()) % 4 == 3;
        if (theme < themes.size()) {
            narrow();
            themes.get(theme).run();
        }
    }

    private List<Kind> anyKinds() {
        List<Kind> writes = Stream.of(Kind.values())
                .filter(kind -> kind != Kind.GET && kind != Kind.GET_MANY && kind != Kind.EXEC)
                .toList();
        List<Kind> some = new ArrayList<>(world.someOf(writes, one(0.15, 0.3, 0.6)));
        if (EnumSet.of(Kind.DELETE, Kind.RENAME, Kind.SET_IF_ABSENT, Kind.WATCH).containsAll(some)) {
            some.addAll(List.of(Kind.SET, Kind.DELETE));
        }
        List<Kind> reads = world.someOf(List.of(Kind.GET, Kind.GET_MANY), 0.6);
        for (long count = some.size() * world.around(1, 8) / 2; count > 0; count--) {
            some.add(world.pick(reads));
        }
        return some;
    }

    private void narrow() {
        copies = 3;
        spareMachines = 0;
        slots = 1;
        pages = 0;
        diskLosses = 0;
        inRounds = true;
        clients = 0;
        stumbles = 0;
    }

    private void deposals() {
        copies = one(3, 5);
        keys = one(1, 2);
        kinds = List.of(Kind.SET, one(Kind.GET, Kind.INCREMENT), one(Kind.GET, Kind.SET_IF_ABSENT));
        powerCuts = 0;
        zombies = 1;
        lateness = 1;
        secondQuorums = 0.7;
        commandsARound = 4;
        sweeps = 0;
        roundMillis = 30;
    }

    private void restarts() {
        keys = one(1, 2);
        kinds = List.of(Kind.SET, Kind.SET, Kind.GET);
        stumbles = 0.5;
        powerCuts = 0.5;
        lateness = 1;
        sweeps = 0;
        roundMillis = 200;
    }

    private void intents() {
        keys = one(2, 3, 4);
        kinds = List.of(
                Kind.SET_MANY, one(Kind.SET_MANY, Kind.COPY), one(Kind.SET, Kind.COPY), Kind.GET, Kind.GET_MANY);
        sweeps = one(0.0, 0.8);
        roundMillis = 15;
    }

    private void purges() {
        keys = one(2, 4);
        kinds = List.of(Kind.SET, Kind.DELETE, Kind.DELETE, Kind.GET, one(Kind.GET, Kind.WATCH));
        spareMachines = one(0, 1);
        antiEntropyMillis = 15;
        mapDelayMillis = 1;
        flipDelayMillis = 1;
        inRounds = false;
        clients = 3;
    }

    private void handovers() {
        spareMachines = one(1, 1, 2);
        keys = one(1, 2, 4);
        kinds = List.of(Kind.SET, one(Kind.SET, Kind.DELETE), Kind.GET, Kind.GET_MANY);
        moves = one(0.4, 1.0);
        aborts = one(0.0, 0.0, 0.4);
        mapDelayMillis = 1;
        flipDelayMillis = one(1, 300);
        sweeps = one(0.5, 0.9);
        powerCuts = 0;
        zombies = 1;
        roundMillis = 60;
    }

    @SafeVarargs
    private <T> T one(T... choices) {
        return choices[world.below(choices.length)];
    }
}
