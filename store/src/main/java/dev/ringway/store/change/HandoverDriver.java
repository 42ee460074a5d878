package dev.ringway.store.change;

import dev.ringway.membership.Cluster;
import dev.ringway.net.transport.Loop;
import dev.ringway.store.engine.Engine;
import dev.ringway.store.peer.Mesh;
import dev.ringway.store.rocksdb.RocksStorage;
import dev.ringway.store.route.Directory;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** A node's part in a planned change. */
public final class HandoverDriver implements AutoCloseable {
    /**
     * What the driver works with.
     *
     * @param errands runs what may block, such as a commit
     * @param stop ends the node, with the reason
     */
    public record Parts(
            Loop loop,
            Engine engine,
            Mesh mesh,
            RocksStorage storage,
            Cluster cluster,
            Executor errands,
            Consumer<Throwable> stop) {}

    public HandoverDriver(Parts parts) {}

    /** Takes the first map and each newer one, on the loop, after the protocol has learnt it. */
    public void follow(Directory directory) {}

    @Override
    public void close() {}
}
