package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.Key;

/** The background work of one term. Positions are those of the term's entry. */
public interface Upkeep {
    /** The term has begun to serve, or a member has come or gone. */
    void review();

    /** A chosen write has not reached the replica. */
    void missed(int position, Key key);

    /** A client waits for the slot to be swept. */
    void hurry();

    /** A replica that is preferred as coordinator asks for the slot, and gets it once it has caught up. */
    void handBack(int position);

    /** Returns the replicas that are behind by more than their hints, until a comparison has caught them up. */
    int lagging();

    /** Returns the replicas that have missed a write in this term. Their hints end with it. */
    int everBehind();

    /** Returns the bytes that this term has copied to joining replicas. */
    long copiedBytes();
}
