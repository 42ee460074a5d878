package dev.ringway.store.route;

import dev.ringway.net.transport.Address;
import org.jspecify.annotations.Nullable;

/** Whoever gives the router jobs whose order matters, as one client does. */
public class Caller {
    // The number of its latest call that has or may have taken effect.
    long lastEffective;

    /** Returns where to redirect it for a job that another member coordinates, or null to forward the job. */
    protected @Nullable Address redirect(long coordinator) {
        return null;
    }
}
