package dev.ringway.simulation.run;

import dev.ringway.replication.data.SlotEntry;
import dev.ringway.simulation.cluster.Cluster;
import dev.ringway.simulation.cluster.FakeDisk;
import dev.ringway.simulation.cluster.Machine;
import dev.ringway.simulation.cluster.MapHome;
import dev.ringway.simulation.cluster.World;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Makes planned changes: handovers, aborts, and the replacement of members whose disks were wiped or restored. */
final class Operator {
    private final Cluster cluster;
    private final World world;
    private final MapHome map;
    private final Mix mix;
    private final Map<Long, FakeDisk> backups = new HashMap<>();
    private List<Machine> target = List.of();

    Operator(Cluster cluster, Mix mix) {
        this.cluster = cluster;
        this.mix = mix;
        world = cluster.world();
        map = cluster.map();
        map.setDelays(mix.mapDelayMillis * World.MILLI, mix.flipDelayMillis * World.MILLI);
        flipNowAndThen();
    }

    private void flipNowAndThen() {
        map.flipFinished();
        world.after(world.around(3 * World.MILLI, 20 * World.MILLI), this::flipNowAndThen);
    }

    void perhapsChange() {
        int slot = world.below(cluster.slots());
        if (world.chance(mix.aborts)) {
            map.abort(slot);
        }
        if ((mix.spareMachines > 0 && world.chance(mix.moves))
                || hasLost(map.entry(slot).replicas())) {
            move(slot);
        }
        if (world.chance(mix.diskLosses)) {
            loseDisk(world.pick(cluster.machines()));
        }
    }

    private void move(int slot) {
        List<Machine> present = cluster.replicas(slot);
        List<Machine> shuffled = world.shuffled(cluster.machines());
        if (target.isEmpty()
                || target.equals(present)
                || world.chance(0.6)) { // Otherwise an aborted move is tried again.
            List<Machine> swapped = new ArrayList<>(present);
            shuffled.stream()
                    .filter(machine -> !present.contains(machine))
                    .findFirst()
                    .ifPresent(spare -> swapped.set(world.below(swapped.size()), spare));
            int size = world.chance(0.8) ? mix.copies : 1 + world.below(shuffled.size());
            target = world.chance(0.7) && swapped.size() == mix.copies ? swapped : shuffled.subList(0, size);
        }
        map.handOver(slot, target);
    }

    private void loseDisk(Machine machine) {
        FakeDisk backup = backups.remove(machine.member());
        if (backup == null && world.chance(0.6)) {
            backups.put(machine.member(), machine.disk().copy());
        } else if (IntStream.range(0, cluster.slots()).allMatch(slot -> canSpare(map.entry(slot), machine))) {
            if (backup == null) {
                machine.wipe();
            } else {
                machine.restore(backup);
            }
            world.after(world.around(World.MILLI, 200 * World.MILLI), machine::start);
        }
    }

    private boolean canSpare(SlotEntry entry, Machine machine) {
        int left = 0;
        for (int position = 0; position < entry.size(); position++) {
            long member = entry.member(position);
            left |= cluster.isLost(member) || member == machine.member() ? 0 : 1 << position;
        }
        return entry.quorum().isMetBy(left);
    }

    private boolean hasLost(List<SlotEntry.Seat> seats) {
        return seats.stream().anyMatch(seat -> cluster.isLost(seat.member()));
    }

    /** Takes one step towards a map without lost members, with its home in reach again. */
    void replaceLost() {
        map.setDelays(World.MILLI, World.MILLI);
        for (int slot = 0; slot < cluster.slots(); slot++) {
            if (hasLost(map.entry(slot).next())) {
                map.abort(slot);
            }
            if (hasLost(map.entry(slot).replicas())) {
                move(slot);
            }
        }
    }
}
