package dev.ringway.membership;

/** One process's opinion of which nodes are down. It never changes the map. */
public interface Suspects {
    /** Suspects nobody. */
    Suspects NONE = name -> false;

    /** Returns whether the node of that name looks down. Called on lookups, so it must be quick and thread-safe. */
    boolean isSuspect(String node);
}
