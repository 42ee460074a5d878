package dev.ringway.store.frontend;

/** What a node's commands over all keys share, so that many at once leave room for other commands. For the node's loop. */
final class WalkBudget {
    private static final int MOST_PAGES_IN_FLIGHT = 1024;

    private final long mostListedBytes = Runtime.getRuntime().maxMemory() / 12;
    private int walks;
    private long listedBytes;

    void begin() {
        walks++;
    }

    /** Ends a walk, and takes back the bytes that it has counted. */
    void end(long bytes) {
        walks--;
        listedBytes -= bytes;
    }

    /** Returns how many pages one walk may have in flight. */
    int pages() {
        return Math.max(1, MOST_PAGES_IN_FLIGHT / walks);
    }

    /** Counts keys that a walk keeps for its reply, and returns whether there is room for them. */
    boolean count(long bytes) {
        listedBytes += bytes;
        return listedBytes <= mostListedBytes;
    }
}
