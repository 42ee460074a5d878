package dev.ringway.placement;

/** Where the clients of a placement send the keys of a node that is down. */
public enum StandIns {
    /** To the first live {@linkplain Placement#offerCandidates candidate}. */
    CANDIDATES,
    /** The same, where the candidates are the owners of the key's range and of each that follows it. */
    CLOCKWISE,
    /** There are none. Clients divide all keys again by the number of live nodes. */
    NONE
}
