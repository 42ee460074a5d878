package dev.ringway.store.job;

import dev.ringway.net.transport.Loop;
import dev.ringway.net.wire.Bytes;
import java.util.SplittableRandom;

/** What the jobs of one node share: scratch space, chance, and a bound on the memory of those that are unfinished. */
public final class Workbench {
    private static final int BYTES_A_JOB = 400;

    final SplittableRandom random = new SplittableRandom();
    private final Loop loop;
    private final long limit;
    private long held;

    public Workbench(Loop loop, long limit) {
        this.loop = loop;
        this.limit = limit;
    }

    Bytes scratch() {
        return loop.scratch();
    }

    /** Counts a job until its {@link #release}, or returns false if there is no room for it. */
    public boolean admit(Job job) {
        if (held > limit) {
            return false;
        }
        held += BYTES_A_JOB + job.bytes();
        return true;
    }

    public void release(Job job) {
        held -= BYTES_A_JOB + job.bytes();
    }

    /** Returns whether an admitted job may make its reply. That goes on past the limit, or a full node could not drain. */
    boolean hasRoomForReply() {
        return held < 2 * limit;
    }

    void countReply(int bytes) {
        held += bytes;
    }
}
