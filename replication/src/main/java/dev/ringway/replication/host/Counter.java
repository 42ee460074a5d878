package dev.ringway.replication.host;

/** What a node counts from its start. */
public enum Counter {
    MESSAGES_SENT,
    BYTES_SENT,
    SYNCS,
    /** Slots for which this node asked for promises. */
    CLAIMS,
    TERMS_OPENED,
    /** Requests sent again for want of an answer. */
    RESENDS,
    /** Keys read from a quorum because the coordinator's own record was in doubt. */
    SETTLES,
    /** Records written again under a new version because replicas disagreed. */
    RESTAMPS,
    /** Records sent to a replica that a settle showed to be behind. */
    READ_REPAIRS,
    HINTS_NOTED,
    HINTS_REPLAYED,
    /** Hints that found no room; their slots are compared instead. */
    HINTS_DROPPED,
    /** Finished comparisons of one slot with one replica. */
    COMPARISONS,
    /** Records sent to a replica that a comparison showed to be behind, other than by a handover. */
    KEYS_MENDED,
    /** Records that handovers sent to joining replicas. */
    KEYS_COPIED,
    BYTES_COPIED,
    /** Finished passes of anti-entropy over this node's slots. */
    ANTI_ENTROPY_PASSES,
    KEYS_EXPIRED,
    TOMBSTONES_PURGED
}
