package dev.ringway.store.peer;

import java.util.List;

/**
 * Who a node is to its peers.
 *
 * @param secrets it calls with the first and admits any, so that they can be changed in turn; none on loopback
 */
public record Credentials(String cluster, long member, List<String> secrets) {
    /** Leaves the secrets out. */
    @Override
    public String toString() {
        return "member " + member + " of " + cluster;
    }
}
