package dev.ringway.store.frontend;

import dev.ringway.net.transport.Address;
import dev.ringway.store.route.Caller;
import dev.ringway.store.route.Directory;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * What a connection sees of the store. On a node's own address it is a plain client's, which has all keys and never
 * sees {@code MOVED}. On the cluster address it has the node's slots.
 *
 * <p>Nothing that a client says can decide this: a cluster client asks for the slots on one connection, and adds up
 * {@code DBSIZE} on others that say exactly what a plain client's do.
 */
final class Routing extends Caller {
    private final Backend backend;
    private final boolean atClusterAddress;
    private final Runnable disconnect;

    Routing(Backend backend, boolean atClusterAddress, Runnable disconnect) {
        this.disconnect = disconnect;
        this.backend = backend;
        this.atClusterAddress = atClusterAddress;
    }

    boolean isClusterClient() {
        return atClusterAddress;
    }

    /** Returns the member that cluster clients are sent to. This node answers for one that has named no address yet. */
    long memberFor(int slot) {
        long coordinator = backend.router().coordinator(slot);
        return backend.clusterAddresses().knows(coordinator)
                        && backend.directory().get().knows(coordinator)
                ? coordinator
                : backend.engine().self();
    }

    /** Returns the slots that the commands over all keys cover. */
    IntPredicate scope() {
        long self = backend.engine().self();
        return atClusterAddress ? slot -> memberFor(slot) == self : slot -> true;
    }

    /** Returns the caller for one command over all keys: its pages share one client's turns, and are never redirected. */
    Caller forWalk() {
        return new Routing(backend, false, disconnect);
    }

    @Override
    protected void lostReply() {
        disconnect.run();
    }

    @Override
    protected @Nullable Address redirect(long coordinator) {
        if (!atClusterAddress) {
            return null;
        }
        Directory directory = backend.directory().get();
        return directory.knows(coordinator) ? backend.clusterAddresses().of(directory.of(coordinator)) : null;
    }
}
