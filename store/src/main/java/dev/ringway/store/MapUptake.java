package dev.ringway.store;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.cluster.Roster;
import dev.ringway.membership.MapListener;
import dev.ringway.net.transport.Loop;
import dev.ringway.replication.Replicator;
import dev.ringway.replication.data.SlotEntry;
import dev.ringway.store.engine.Engine;
import dev.ringway.store.folder.DataFolder;
import dev.ringway.store.peer.Mesh;
import dev.ringway.store.route.Directory;
import java.util.List;

/** Takes each newer map: keeps it on disk, and hands its members to the mesh and its entries to the protocol. */
final class MapUptake implements MapListener {
    private final DataFolder folder;
    private final Loop loop;
    private final Engine engine;
    private final Mesh mesh;
    private volatile Directory directory;

    MapUptake(ClusterMap first, DataFolder folder, Loop loop, Engine engine, Mesh mesh) {
        this.folder = folder;
        this.loop = loop;
        this.engine = engine;
        this.mesh = mesh;
        directory = new Directory(first);
    }

    /** Returns the newest map's members. Any thread may ask. */
    Directory directory() {
        return directory;
    }

    @Override
    public void accept(ClusterMap map, Runnable held) {
        Directory next = new Directory(map);
        if (map.epoch() > directory.map().epoch()) {
            folder.keep(map);
        }
        loop.execute(() -> {
            directory = next;
            mesh.setMembers(callable(next.roster()));
            engine.tell(replicator -> teach(replicator, next.roster()));
            held.run();
        });
    }

    /** Leaves out a member whose address another has taken, so that nobody keeps calling it there. */
    private static List<Roster.Member> callable(Roster roster) {
        return roster.members().stream()
                .filter(member -> !roster.isLeaving(member)
                        || roster.members().stream()
                                .noneMatch(heir -> !roster.isLeaving(heir)
                                        && !heir.isVacant()
                                        && heir.address().equals(member.address())))
                .toList();
    }

    private static void teach(Replicator replicator, Roster roster) {
        for (Roster.Run run : roster.runs()) {
            SlotEntry entry = new SlotEntry(run.epoch(), seats(run.replicas()), seats(run.next()));
            for (int slot = run.slots().first(); slot <= run.slots().last(); slot++) {
                replicator.learn(slot, entry);
            }
        }
    }

    private static List<SlotEntry.Seat> seats(List<Roster.Seat> seats) {
        return seats.stream()
                .map(seat -> new SlotEntry.Seat(seat.member(), seat.joinedEpoch()))
                .toList();
    }
}
