package dev.ringway.simulation.cluster;

import dev.ringway.replication.Handover;
import dev.ringway.replication.data.SlotEntry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The agreed slot entries. Machines hear of changes late, or only from their peers. */
public final class MapHome {
    private final Cluster cluster;
    private final List<SlotEntry> entries = new ArrayList<>();
    private long epoch = 1;
    private long maxDelay = World.MILLI;
    private long maxFlipDelay = World.MILLI;
    private Set<Machine> unaware = Set.of();
    private final Set<Long> reportedEpochs = new HashSet<>();
    private int changes;

    /** Gives each slot a first replica in turn, and others at random. */
    MapHome(Cluster cluster, int copies) {
        this.cluster = cluster;
        List<Machine> machines = cluster.machines();
        for (int slot = 0; slot < cluster.slots(); slot++) {
            Machine first = machines.get(slot % machines.size());
            long[] members = Stream.concat(
                            Stream.of(first),
                            Stream.generate(() -> cluster.world().pick(machines)))
                    .distinct()
                    .limit(copies)
                    .mapToLong(Machine::member)
                    .toArray();
            entries.add(SlotEntry.of(epoch, members));
        }
    }

    public SlotEntry entry(int slot) {
        return entries.get(slot);
    }

    /** Sets how long it may take for a machine to hear of a change, and for a finished copy to be flipped. */
    public void setDelays(long newsMicros, long flipMicros) {
        maxDelay = newsMicros;
        maxFlipDelay = flipMicros;
    }

    /** Keeps changes from these machines, until it is called again. */
    public void withholdFrom(Set<Machine> machines) {
        unaware = machines;
    }

    public int changes() {
        return changes;
    }

    /** Starts a handover, unless the slot has one. */
    public void handOver(int slot, List<Machine> to) {
        if (!entry(slot).isJoint()) {
            set(
                    slot,
                    entry(slot)
                            .handOver(
                                    ++epoch,
                                    to.stream().mapToLong(Machine::member).toArray()));
        }
    }

    public void abort(int slot) {
        if (entry(slot).isJoint()) {
            set(slot, entry(slot).abort(++epoch));
        }
    }

    /** Asks every machine for finished copies. Each report is acted on late, and only if its epoch still stands. */
    public void flipFinished() {
        if (entries.stream().noneMatch(SlotEntry::isJoint)) {
            return;
        }
        for (Machine machine : cluster.running()) {
            for (Handover handover : machine.node().handovers()) {
                if (handover.finished() && reportedEpochs.add(handover.epoch())) {
                    cluster.world()
                            .after(cluster.world().around(maxFlipDelay / 20, maxFlipDelay), () -> flip(handover));
                }
            }
        }
    }

    private void flip(Handover handover) {
        SlotEntry entry = entry(handover.slot());
        if (entry.epoch() == handover.epoch()) {
            set(handover.slot(), entry.flip(++epoch));
        }
    }

    private void set(int slot, SlotEntry entry) {
        entries.set(slot, entry);
        changes++;
        for (Machine machine : cluster.machines()) {
            cluster.world().after(cluster.world().around(100, maxDelay), () -> {
                if (!unaware.contains(machine)) {
                    machine.post(node -> node.learn(slot, entry));
                }
            });
        }
    }

    /** Gives the machine the whole map. */
    public void tellAll(Machine machine) {
        List<SlotEntry> map = List.copyOf(entries);
        Runnable tell = () -> machine.post(node -> {
            for (int slot = 0; slot < map.size(); slot++) {
                node.learn(slot, map.get(slot));
            }
        });
        if (maxDelay > World.MILLI && changes > 0) {
            cluster.world().after(cluster.world().around(100, maxDelay), tell);
        } else {
            tell.run();
        }
    }
}
