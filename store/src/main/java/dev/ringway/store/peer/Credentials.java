package dev.ringway.store.peer;

/**
 * Who a node is to its peers.
 *
 * @param secret what all members share; may be empty on loopback
 */
public record Credentials(String cluster, long member, String secret) {
    /** Leaves the secret out. */
    @Override
    public String toString() {
        return "member " + member + " of " + cluster;
    }
}
