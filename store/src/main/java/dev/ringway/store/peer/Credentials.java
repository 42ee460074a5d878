package dev.ringway.store.peer;

import java.util.List;
import java.util.Set;

/**
 * Who a node is to its peers.
 *
 * @param secrets it calls with the first and admits any, so that they can be changed in turn; none on loopback
 * @param protections what it asks of its clients
 */
public record Credentials(String cluster, long member, List<String> secrets, Set<Protection> protections) {
    /** For a node that asks nothing of its clients. */
    public Credentials(String cluster, long member, List<String> secrets) {
        this(cluster, member, secrets, Set.of());
    }

    /** Leaves the secrets out. */
    @Override
    public String toString() {
        return "member " + member + " of " + cluster;
    }
}
