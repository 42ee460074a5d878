package dev.ringway.proxy.server;

/**
 * What a server says of itself. A text is empty if it does not say.
 *
 * @param run is new at each start
 * @param replica whether it copies another server, so that it takes no writes
 * @param promotion is new each time that it turns from a replica into a primary
 * @param modern whether it knows RESP3, or memcached's meta commands
 */
public record Identity(String run, boolean replica, String promotion, boolean modern) {
    static final Identity UNKNOWN = new Identity("", false, "", true);

    /** Returns false if it may have gone back to older data since. Redis forgets a promotion in time. */
    boolean continues(Identity earlier) {
        return run.equals(earlier.run)
                && replica == earlier.replica
                && (promotion.isEmpty() || promotion.equals(earlier.promotion));
    }
}
