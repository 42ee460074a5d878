package dev.ringway.simulation.cluster;

import dev.ringway.replication.host.Counter;
import dev.ringway.replication.host.Settings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Machines, the network between them and the map, in one world. It starts healthy, with every process stopped. */
public final class Cluster {
    /** Ten times as brisk as the server's defaults, with one slot, so that a short run sees many terms. */
    public static final Settings BRISK =
            new Settings(1, 100, 400, 1000, new Settings.Repair(1 << 20, 1 << 24, 1 << 24, 80, 64));

    private final World world;
    private final Settings settings;
    private final List<Machine> machines = new ArrayList<>();

    // Where each member id was given out. Messages to a lost id still reach the machine, as they would its address.
    private final List<Machine> homes = new ArrayList<>();
    private final FakeNetwork network;
    private final MapHome map;
    private FakeDisk.Observer observer = (key, before, after) -> {};

    public Cluster(World world, Settings settings, int size, int copies) {
        this.world = world;
        this.settings = settings;
        network = new FakeNetwork(world, this);
        for (int index = 0; index < size; index++) {
            machines.add(new Machine(this, index));
        }
        map = new MapHome(this, copies);
    }

    long enrol(Machine machine) {
        homes.add(machine);
        return homes.size();
    }

    public Machine machineOf(long member) {
        return homes.get((int) member - 1);
    }

    /** Returns whether the member's disk is gone for good. */
    public boolean isLost(long member) {
        return machineOf(member).member() != member;
    }

    /** Returns the machines of the slot's present list, in order. */
    public List<Machine> replicas(int slot) {
        return map.entry(slot).replicas().stream()
                .map(seat -> machineOf(seat.member()))
                .toList();
    }

    public void startAll() {
        machines.forEach(Machine::start);
    }

    public List<Machine> running() {
        return machines.stream().filter(Machine::isRunning).toList();
    }

    /** Returns the sum of a counter over the running processes. */
    public long total(Counter counter) {
        return running().stream()
                .mapToLong(machine -> machine.node().status().count(counter))
                .sum();
    }

    /** Shows every change of every disk to the observer. */
    public void watchDisks(FakeDisk.Observer changes) {
        observer = changes;
    }

    void observe(byte[] key, byte @Nullable [] before, byte @Nullable [] after) {
        observer.changed(key, before, after);
    }

    public World world() {
        return world;
    }

    public Settings settings() {
        return settings;
    }

    public int slots() {
        return settings.slots();
    }

    public List<Machine> machines() {
        return machines;
    }

    public FakeNetwork network() {
        return network;
    }

    public MapHome map() {
        return map;
    }
}
