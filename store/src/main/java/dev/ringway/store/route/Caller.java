package dev.ringway.store.route;

import dev.ringway.net.transport.Address;
import io.netty.util.collection.IntObjectHashMap;
import org.jspecify.annotations.Nullable;

/** Whoever gives the router jobs whose order matters, as one client does. */
public class Caller {
    // The slots in which it has unanswered jobs.
    final IntObjectHashMap<Router.Lane> lanes = new IntObjectHashMap<>(2);

    // Given by the router, and never 0 after that.
    long number;

    // How many of its jobs have been done.
    long done;

    /** Is called when a reply could not be handed over, after which no later one may be. */
    protected void lostReply() {}

    /** Returns where to redirect it for a job that another member coordinates, or null to forward the job. */
    protected @Nullable Address redirect(long coordinator) {
        return null;
    }
}
