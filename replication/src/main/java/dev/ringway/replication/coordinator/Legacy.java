package dev.ringway.replication.coordinator;

import dev.ringway.replication.data.SlotEntry;

/**
 * What a term that ended with nothing pending leaves to this node's next, if no other came between: its copy is still
 * complete, so it need not be swept again. That holds across one step of a handover too, since any term in between
 * would have needed a promise from a majority of the list that the two entries share.
 *
 * @param sweptWith the members that its copy had been compared with, and that have missed nothing since
 */
record Legacy(long term, SlotEntry entry, int sweptWith) {
    /** Returns those members by their positions in a later entry. A joining replica is always compared afresh. */
    int sweptWithUnder(SlotEntry later) {
        boolean neighbours =
                later.replicas().equals(entry.replicas()) || later.replicas().equals(entry.next());
        // A record that a bare majority holds reaches a majority of a shorter list only by a comparison.
        boolean shrinks =
                later.isJoint() && later.next().size() < later.replicas().size();
        int members = 0;
        for (int position = 0;
                neighbours && !shrinks && position < later.replicas().size();
                position++) {
            members |= ((sweptWith >> entry.positionOf(later.member(position))) & 1) << position;
        }
        return members;
    }
}
