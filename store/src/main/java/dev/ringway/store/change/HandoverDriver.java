package dev.ringway.store.change;

import dev.ringway.cluster.Attendance;
import dev.ringway.membership.Cluster;
import dev.ringway.membership.Follower;
import dev.ringway.membership.Loop;
import dev.ringway.membership.StoreCluster;
import dev.ringway.store.folder.DiskSpace;
import dev.ringway.store.folder.NodeFailure;
import dev.ringway.store.rocksdb.Reclaimer;
import dev.ringway.store.rocksdb.RocksStorage;
import dev.ringway.store.rocksdb.SlotSpace;
import java.util.List;
import java.util.function.Consumer;

/** A node's part in planned changes: it moves the slots that it coordinates, and cleans up those that it has lost. */
public final class HandoverDriver implements AutoCloseable {
    private final SlotSpace space;
    private final List<Loop> threads;

    /**
     * What the driver works with.
     *
     * @param fail ends the node at once
     * @param stop ends the node in good order, once it has left the store
     */
    public record Parts(
            Lookout lookout,
            RocksStorage storage,
            DiskSpace disk,
            Cluster cluster,
            Follower follower,
            Consumer<NodeFailure> fail,
            Runnable stop) {}

    /** Starts its threads. */
    public HandoverDriver(Parts parts) {
        long self = parts.lookout.engine().self();
        Follower follower = parts.follower;
        follower.update(own -> own.withDetail(Attendance.MEMBER, Long.toString(self)));
        space = parts.storage.space();
        threads = List.of(
                new Loop("move slots", new Stepper(follower, new StoreCluster(parts.cluster), parts.lookout)::run),
                new Loop("drop slots", new Cleaner(self, follower, space, parts.stop)::run),
                new Loop("free disk space", new Reclaimer(space, parts.disk, parts.fail)::run),
                new Loop("estimate sizes", new Sizer(self, follower, space)::run));
        threads.forEach(Loop::start);
    }

    /** Returns once nothing uses the storage. A step that is on its way to the home may still arrive. */
    @Override
    public void close() {
        threads.forEach(Loop::close);
        space.close();
    }
}
