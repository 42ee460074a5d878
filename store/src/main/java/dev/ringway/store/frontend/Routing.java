package dev.ringway.store.frontend;

import dev.ringway.net.transport.Address;
import dev.ringway.store.route.Caller;
import dev.ringway.store.route.Directory;
import org.jspecify.annotations.Nullable;

/**
 * Knows whether a connection is a plain client's, which must never see {@code MOVED}, or a cluster client's.
 *
 * <p>A client library asks for the slots on one connection and sends data on others, where it says exactly what a plain
 * client says. Yet it adds up every node's {@code DBSIZE}, so the two must be told apart. Libraries are therefore given
 * the nodes' addresses for cluster clients, and whoever connects to one of those is a cluster client. A tool such as
 * {@code redis-cli} asks for the slots on each connection that counts keys, and is given the addresses of the map.
 */
final class Routing extends Caller {
    private final Backend backend;
    private final boolean atClusterAddress;
    private boolean declared;
    private boolean library;

    Routing(Backend backend, boolean atClusterAddress) {
        this.backend = backend;
        this.atClusterAddress = atClusterAddress;
    }

    /** Notes a command that only a cluster client sends. */
    void declare() {
        declared = true;
    }

    /** Notes that the client has named its library. */
    void noteLibrary() {
        library = true;
    }

    void reset() {
        declared = false;
    }

    boolean isClusterClient() {
        return atClusterAddress || declared;
    }

    /** Returns the address that this client is given for a node. */
    Address addressOf(Directory.Listing node) {
        return atClusterAddress || library ? backend.clusterAddresses().of(node) : node.address();
    }

    @Override
    protected @Nullable Address redirect(long coordinator) {
        Directory directory = backend.directory().get();
        return isClusterClient() && directory.knows(coordinator) ? addressOf(directory.of(coordinator)) : null;
    }
}
