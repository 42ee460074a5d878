package dev.ringway.proxy.versus;

import java.util.List;

/**
 * A kind of pool, and the faults that it is put through.
 *
 * @param ofReplicas whether its servers are read replicas, whose primaries are written to directly
 */
record Setup(Dialect dialect, boolean ejects, boolean ofReplicas, List<Fault> faults) {
    /** What goes wrong, and is then mended. */
    enum Fault {
        CLEAN_RESTART,
        ROLLING_RESTART,
        KILL,
        PAUSE,
        STAND_IN_KILLED_TOO,
        PROXY_STARTS_BEFORE_SERVERS,
        PROXY_KILLED_IN_AN_OUTAGE,
        SERVER_RETURNS_WHILE_PROXY_IS_DEAD,
        SNAPSHOT_FAILS,
        SERVERS_ADDED
    }

    boolean isDurable() {
        return dialect == Dialect.REDIS;
    }

    @Override
    public String toString() {
        return dialect + (ofReplicas ? " replicas" : "") + (ejects ? " with" : " without") + " auto_eject_hosts";
    }
}
