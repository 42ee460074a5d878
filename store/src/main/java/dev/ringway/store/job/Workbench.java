package dev.ringway.store.job;

import dev.ringway.net.transport.Loop;
import dev.ringway.net.wire.Bytes;
import java.util.SplittableRandom;

/** What the jobs of one node share: scratch space, chance, and a bound on the memory of those that are unfinished. */
public final class Workbench {
    private static final int BYTES_A_JOB = 200;
    private static final int BYTES_A_KEY = 300;
    private static final int LARGE_JOB = 64 << 10;

    // About 8,000 small commands. More at once are no faster, and only make turns long and everyone's wait with them.
    private static final int CROWDED_BYTES = 4 << 20;

    final SplittableRandom random = new SplittableRandom();
    private final Loop loop;
    private final long limit;

    // Small and large jobs each have the limit, so that a few large ones do not shut out everyone else.
    private final long[] held = new long[2];

    public Workbench(Loop loop, long limit) {
        this.loop = loop;
        this.limit = limit;
    }

    Bytes scratch() {
        return loop.scratch();
    }

    /** Counts a job until its {@link #release}, or returns false if there is no room for it. */
    public boolean admit(Job job) {
        long bytes = weigh(job);
        if (held[kind(bytes)] > limit) {
            return false;
        }
        held[kind(bytes)] += bytes;
        return true;
    }

    /** Returns whether to take only one job of each client. The rest of the room is for those, and for peers' jobs. */
    public boolean isCrowded() {
        return held[0] > Math.min(CROWDED_BYTES, limit / 4);
    }

    public void release(Job job) {
        long bytes = weigh(job);
        held[kind(bytes)] -= bytes;
    }

    private static long weigh(Job job) {
        return BYTES_A_JOB
                + job.bytes()
                + (long) BYTES_A_KEY
                        * (job instanceof KeyedJob keyed ? keyed.keys().size() : 1);
    }

    private static int kind(long bytes) {
        return bytes < LARGE_JOB ? 0 : 1;
    }
}
