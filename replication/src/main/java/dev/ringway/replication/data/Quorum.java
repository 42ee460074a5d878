package dev.ringway.replication.data;

/**
 * Counts replies for one entry: a quorum is a majority of its list, and in a handover a majority of each list. Sets of
 * members have a bit for each position. Suspicion never shrinks a quorum.
 *
 * @param replicas the present list
 * @param next the list that a handover leads to, or 0
 */
public record Quorum(int replicas, int next) {
    public boolean isMetBy(int members) {
        return isMajority(members, replicas) && (next == 0 || isMajority(members, next));
    }

    /** Returns whether the members were a quorum before the handover began, if there is one. */
    public boolean wasMetBy(int members) {
        return isMajority(members, replicas);
    }

    public int all() {
        return replicas | next;
    }

    public int joining() {
        return next & ~replicas;
    }

    private static boolean isMajority(int members, int list) {
        return 2 * Integer.bitCount(members & list) > Integer.bitCount(list);
    }
}
