package dev.ringway.net.frontend;

import dev.ringway.net.transport.Loop;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a reply back, for a moment at most, while others are due for requests that came with it. Each write costs both
 * sides more than many small replies do.
 */
final class Gathering {
    private static final int ENOUGH_BYTES = 64 << 10;

    private final Loop loop;
    private final Runnable wake;
    private int answeredRun;
    private int timedRun;
    private int overdueRun;
    private boolean holding;

    Gathering(Loop loop, Runnable wake) {
        this.loop = loop;
        this.wake = wake;
    }

    void answered(Reply reply) {
        answeredRun = reply.run;
    }

    /** Returns whether the output should wait for the next reply. If that does not come, it is woken. */
    boolean waitsFor(@Nullable Reply next, long unsentBytes) {
        int run = answeredRun;
        holding = next != null && next.run == run && run != overdueRun && unsentBytes < ENOUGH_BYTES;
        if (holding && timedRun != run) {
            timedRun = run;
            loop.soon(() -> giveUp(run));
        }
        return holding;
    }

    private void giveUp(int run) {
        if (answeredRun == run) {
            overdueRun = run;
            if (holding) {
                wake.run();
            }
        }
    }
}
