package dev.ringway.membership;

import dev.ringway.cluster.ClusterMap;

/** What a {@link Follower} tells its process. Calls come one at a time, and the next waits for the last to return. */
public interface MapListener {
    /**
     * Takes a newer map. A participant that stays registered is never more than one step of a handover behind, but an
     * abort or the start of the next change may overtake an epoch before it is seen. If this throws, it is called again.
     *
     * @param held to be run, now or later on any thread, once the process has fully acted on this map and nothing that
     *     began under an older one is still in flight; the next step of a change waits for it
     */
    void accept(ClusterMap map, Runnable held);

    /**
     * Says that a participant's registration may have expired, so that changes may go on without it. Once it is
     * registered again, {@link #accept} is called with the newest map, even if that is the same. Its epoch shows whether
     * steps were missed.
     */
    default void lapsed() {}

    /**
     * Returns whether a participant that finds this map on registering needs a later epoch than any that a process of its
     * name has held. The epoch is then raised first, wherever such a process may only be paused.
     */
    default boolean needsOwnEpoch(ClusterMap map) {
        return false;
    }

    /** Says that a participant is registered, at first or again. {@link #accept} follows at once. */
    default void registered() {}
}
