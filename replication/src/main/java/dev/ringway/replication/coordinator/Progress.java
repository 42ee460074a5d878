package dev.ringway.replication.coordinator;

/** How far one go at a job got. */
enum Progress {
    /** It ran or failed, and leaves its queue. */
    STARTED,
    /** It holds up its queue, and the slot is woken when it might run. */
    BLOCKED,
    /** It has used its client's share on reading keys, or needs room to write, and goes on when that client resumes. */
    YIELDED
}
