package dev.ringway.proxy.server;

import dev.ringway.net.transport.Dialer;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices when a cache's server may hold values that were overwritten: after a restart from a snapshot, a time as
 * another server's replica, or with another machine behind its name.
 */
final class RollbackWatch {
    private static final Logger LOG = LoggerFactory.getLogger(RollbackWatch.class);

    private final Server server;
    private volatile boolean connectionLost;
    private volatile String database = "";

    RollbackWatch(Server server) {
        this.server = server;
    }

    void connectionLost() {
        connectionLost = true;
    }

    /**
     * Returns whether the server's keys must go before it serves.
     *
     * @throws IOException if they must, and cannot
     */
    boolean hasRolledBack(Control control) throws IOException {
        database = control.database();
        Dialer known = server.dialer;
        Identity now = control.identity();
        boolean moved = known != null && !known.resolved().equals(control.dialer.resolved());
        Rollbacks rollbacks = server.fleet.dialect().rollbacks();
        if (rollbacks == null) {
            return moved;
        }
        Identity stored = rollbacks.stored(control);
        if (now.replica()) {
            // Only a primary is given its own identity.
            if ((known != null && !server.identity.replica())
                    || (stored != null && stored.run().equals(now.run()))) {
                throw new Control.Refusal("it has been made a replica, and may have lost writes; promote it again, or"
                        + " give the pool its primary's address");
            }
            return false;
        }
        boolean lost = connectionLost;
        connectionLost = false;
        if (!now.run().isEmpty()) {
            return (known != null && !now.continues(server.identity)) || (stored != null && !now.continues(stored));
        }
        if (known == null) {
            LOG.warn(
                    "{} does not answer INFO, so each lost connection and each start of the proxy counts as a restart"
                            + " of the server, and its keys are deleted. Allow INFO to keep them",
                    server);
            return stored != null;
        }
        return lost || moved;
    }

    /**
     * Checks its role, and in a cache stores its identity.
     *
     * @param cleaned whether it has just been cleaned, so that an older identity may be replaced
     */
    @SuppressWarnings("FutureReturnValueIgnored") // A failure reaches the server's health.
    void look(boolean cleaned) {
        Rollbacks rollbacks = server.fleet.dialect().rollbacks();
        Identity known = server.identity;
        boolean cache = server.fleet.config().cache();
        if (rollbacks == null || !server.health.isUp() || !(cache || server.handback.isNeeded())) {
            return;
        }
        if (!known.run().isEmpty()) {
            server.ask(rollbacks.askRole()).thenAccept(reply -> {
                Identity now = rollbacks.withRole(known, reply);
                if (!cache) {
                    server.identity = now;
                } else if (!now.continues(known)) {
                    server.health.fail("its role has changed", false);
                }
            });
        }
        if (cache
                && !known.replica()
                && !server.fleet.surroundings().keptDatabases.contains(database)) {
            server.ask(rollbacks.store(known, cleaned));
        }
    }
}
